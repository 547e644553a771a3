// Conveniences only: every page works without this file.

function revealCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy]")) button.hidden = false;
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  const label = (button.dataset.label ??= button.firstChild.textContent);
  let outcome = "Copied";
  try {
    await navigator.clipboard.writeText(source.textContent.trim());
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

// Show the question with its field, which a plain jump would leave off the top of the screen.
function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  (target.closest(".field") ?? target).scrollIntoView();
  (target.matches("details") ? target.firstElementChild : target).focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button?.dataset.copy) copy(button);
  // A double click would send the form twice, and a second note or report cannot be taken back.
  if (button?.form && event.detail > 1) event.preventDefault();

  const link = event.target.closest(".error-summary a, a[href^='#f-'], a[href='#needed']");
  const target = link && document.getElementById(link.hash.slice(1));
  if (target) {
    event.preventDefault();
    reveal(target);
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
