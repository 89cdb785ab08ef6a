// Refuses input past the limits before it is sent, so that nothing typed is lost to a cut-off upload.

const form = document.getElementById("new-chart");
const { text, file } = form.elements;
const maxCharacters = Number(form.dataset.maxCharacters);
const maxFileBytes = Number(form.dataset.maxFileBytes);

function isTooLong(value) {
  // The limit counts code points, each of which is one or two of JavaScript's units.
  return value.length > 2 * maxCharacters || (value.length > maxCharacters && [...value].length > maxCharacters);
}

text.addEventListener("input", () => {
  const message = `The text is longer than the limit of ${maxCharacters.toLocaleString("en")} characters.`;
  text.setCustomValidity(isTooLong(text.value) ? message : "");
});

file.addEventListener("change", () => {
  const message = `The file is larger than the limit of ${maxFileBytes / 2 ** 20} MB.`;
  file.setCustomValidity(file.files[0]?.size > maxFileBytes ? message : "");
  file.reportValidity();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
