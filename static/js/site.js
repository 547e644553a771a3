// Conveniences only: every page works without this file.

function revealCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  const label = (button.dataset.label ??= button.firstChild.textContent);
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent.trim());
  } catch {
    // Browsers offer the clipboard only to https and local sites.
    getSelection().selectAllChildren(source);
    outcome = "Selected: now copy it";
  }
  const announcer = document.getElementById("announcer");
  button.firstChild.textContent = announcer.textContent = outcome;
  setTimeout(() => {
    button.firstChild.textContent = label;
    announcer.textContent = "";
  }, 2500);
}

function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);

  // Show the question with its field, which a plain jump would leave off the top of the screen.
  const link = event.target.closest(".error-summary a[href^='#']");
  const input = link && document.getElementById(link.hash.slice(1));
  if (input) {
    event.preventDefault();
    unfold(input);
    (input.closest(".field") ?? input).scrollIntoView();
    input.focus({ preventScroll: true });
  }
});

document.addEventListener("htmx:load", revealCopyButtons);
revealCopyButtons();

// Browsers skip autofocus when the address has a fragment, and clear the focus on reaching it.
addEventListener("load", () => {
  if (document.activeElement === document.body) {
    document.querySelector(".error-summary[autofocus]")?.focus();
  }
});
