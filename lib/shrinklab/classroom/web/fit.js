// Makes every slide fit: marks its steps, shrinks it a little, and carries the rest to a new slide.

const SIZES = [1, 0.9, 0.8]; // of the text, in rem, before a slide is split
const LAST_RESORT = [0.72, 0.64, 0.56]; // for a single block; past these, the slide scrolls
const HEADING = "h1, h2, h3, h4, h5, h6";

// Replaces each cell by its blocks, with a block for each item of a list, and numbers the clicks.
function flatten(slide) {
  let click = 0;
  for (const cell of slide.querySelectorAll(":scope > .cell")) {
    for (const node of [...cell.childNodes]) {
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim()) continue;
      cell.insertBefore(document.createElement("p"), node).append(node);
    }
    if (cell.matches(".waits")) click += 1;
    for (const block of [...cell.children].flatMap(items)) {
      slide.insertBefore(block, cell).dataset.click = click;
      for (const step of steps(block).slice(1)) step.dataset.click = ++click;
    }
    cell.remove();
  }
}

function items(block) {
  if (!block.matches("ul, ol")) return [block];
  return [...block.children].map((item, i) => {
    const list = block.cloneNode();
    if (block.matches("ol")) list.start = block.start + i;
    list.append(item);
    return list;
  });
}

const steps = (block) => [...block.querySelectorAll("mjx-math > mjx-mtable > mjx-table > mjx-itable > mjx-mtr")];

const fits = (slide) => slide.scrollHeight <= slide.clientHeight + 1;

function shrink(slide, sizes) {
  return sizes.some((size) => ((slide.style.fontSize = `${size}rem`), narrow(slide), fits(slide)));
}

// Shrinks each formula or table that is wider than the slide.
function narrow(slide) {
  for (const wide of slide.querySelectorAll(".tex.display, table")) {
    wide.style.fontSize = "";
    const room = wide.parentElement === slide ? slide.clientWidth - 2 * parseFloat(getComputedStyle(slide).paddingLeft) : wide.parentElement.clientWidth;
    const width = (wide.querySelector(":scope > mjx-container > mjx-math") ?? wide).offsetWidth;
    if (width > room) wide.style.fontSize = `${Math.floor((99 * room) / width)}%`;
  }
}

// Moves `blocks` to a new slide after this one, under the same heading.
function carry(slide, blocks) {
  const next = document.createElement("section");
  const heading = slide.querySelector(`:scope > :is(${HEADING})`);
  if (heading && !blocks.some((block) => block === blocks[0] && block.matches(`${HEADING}, .widget`))) {
    const again = next.appendChild(document.createElement("h2"));
    again.innerHTML = heading.innerHTML;
  }
  next.append(...blocks, ...[...slide.querySelectorAll(".notes")].map((note) => note.cloneNode(true)));
  slide.after(next);
}

function fit(slide) {
  const blocks = [...slide.querySelectorAll(":scope > [data-click]")];
  const first = blocks.findIndex((block) => !block.matches(HEADING)); // which always stays
  const widget = blocks.findIndex((block) => block.matches(".widget"));
  if (widget >= 0) {
    const cut = widget === first ? widget + 1 : widget;
    if (cut < blocks.length) carry(slide, blocks.splice(cut));
    if (widget === first) return slide.classList.add("figure");
  }
  if (shrink(slide, SIZES)) return;
  shrink(slide, SIZES.slice(1, 2));
  const rest = [];
  const leadsOn = (block) => block.matches(HEADING) || /:\s*$/.test(block.textContent);
  while (blocks.length > first + 1 && (!fits(slide) || (rest.length && leadsOn(blocks.at(-1))))) {
    rest.unshift(blocks.pop());
    rest[0].remove();
  }
  if (rest.length) carry(slide, rest);
  shrink(slide, [...SIZES, ...LAST_RESORT]);
}

export function fitSlides(slides) {
  [...slides.children].forEach(flatten);
  for (let slide = slides.firstElementChild; slide; slide = slide.nextElementSibling) {
    fit(slide);
    const parts = [...slide.querySelectorAll("[data-click]")];
    for (const part of parts.filter((part) => part.dataset.click !== parts[0].dataset.click)) {
      part.classList.add("fragment");
      part.dataset.fragmentIndex = part.dataset.click;
    }
  }
}
