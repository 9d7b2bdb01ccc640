{
  // Without a Korean font, every syllable is drawn as the same box.
  const drawn = (syllable) => {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("2d");
    context.font = `24px ${getComputedStyle(document.body).fontFamily}`;
    context.fillText(syllable, 0, 24);
    return canvas.toDataURL();
  };
  if (drawn("가") === drawn("한")) {
    const advice = document.getElementById("font");
    advice.className = "notice";
    document.querySelector("main").prepend(advice);
  }
}
