for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.closest("th");
    const table = heading.closest("table");
    const cell = (row) => row.cells[heading.cellIndex];
    const rows = [...table.tBodies[0].rows];
    const numeric = rows.some((row) => "value" in cell(row).dataset);
    const current = heading.getAttribute("aria-sort");
    const descending = current ? current === "ascending" : numeric;
    const sign = descending ? -1 : 1;
    const blank = (row) => numeric && !("value" in cell(row).dataset);
    const compare = numeric
      ? (a, b) => cell(a).dataset.value - cell(b).dataset.value || 0
      : (a, b) => cell(a).textContent.trim().localeCompare(cell(b).textContent.trim(), "ko");
    rows.sort((a, b) => blank(a) - blank(b) || sign * compare(a, b));
    for (const other of table.tHead.rows[0].cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    table.tBodies[0].append(...rows);
  });
}
