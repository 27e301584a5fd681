
// Paper cannot unfold, so derivations print open. Hints and solutions print as the reader left them.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details.fold:not([open])");
  for (const fold of folded) fold.open = true;
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)), { once: true });
});

// A link to a heading unfolds it, and is followed again once the mathematics has taken its room.
function showTarget() {
  const target = document.querySelector(":target");
  for (let at = target; at; at = at.parentElement) if (at.matches("details")) at.open = true;
  target?.scrollIntoView();
}
addEventListener("hashchange", showTarget);
window.typeset.then(showTarget);
