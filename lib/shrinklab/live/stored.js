
// Joins the painter to the frames that stored.py put in a page, and to plain HTML controls.

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(text).json();
}

// Makes a slider or a menu of the control's options.
function plainControl(panel, { kind, label, options, start }) {
  const box = element(panel, "label", { class: kind });
  element(box, "span", {}, label);
  const range = { type: "range", min: 0, max: options.length - 1, "aria-label": label };
  const input = kind === "slider" ? element(box, "input", range) : element(box, "select");
  const readout = kind === "slider" && element(box, "output", { "aria-hidden": true });
  if (readout) readout.style.minWidth = `${Math.max(...options.map((o) => o.length))}ch`;
  else options.forEach((option, value) => element(input, "option", { value }, option));
  let changed = () => {};
  const set = (index) => {
    input.value = index;
    if (readout) input.setAttribute("aria-valuetext", (readout.value = options[index]));
    changed();
  };
  input.oninput = () => set(+input.value);
  set(start);
  return { get: () => +input.value, set, watch: (callback) => (changed = callback) };
}

// Returns which of a point's stops is nearest. The first, null, stands for its start.
function nearest(stops, start, position) {
  const [x, y] = position ?? start;
  const gaps = stops.map((stop) => Math.hypot((stop ?? start)[0] - x, (stop ?? start)[1] - y));
  return gaps.indexOf(Math.min(...gaps));
}

function paintStored(figure) {
  const { stops, alone, frames: packed, ...spec } = JSON.parse(figure.querySelector("script").textContent);
  const panel = figure.querySelector(".controls");
  const controls = spec.controls.map((control, i) => {
    if (control.kind !== "point") {
      control.options = stops[i].map((stop) => control.options[stop]);
      control.start = stops[i].indexOf(control.start);
    }
    if (stops[i].length > 1) return control.kind === "point" ? null : plainControl(panel, control);
    return { get: () => (control.kind === "point" ? null : 0), set() {}, watch() {} };
  });
  const indices = (state) =>
    spec.controls.map(({ kind, start }, i) => (kind === "point" ? nearest(stops[i], start, state[i]) : state[i]));
  const unpacked = unpack(packed);
  let settling = false;
  const source = {
    async frames(states) {
      const { tags, frames } = await unpacked;
      return states
        .map((state) => frames[indices(state)] ?? []) // asked for ahead of need, and never shown
        .map((frame) => (frame.error ? frame : { svg: frame.map((i) => tags[i]).join("<") }));
    },
    // Puts back each control that has no frames in combination with the one that moved.
    moved(i, putBack) {
      if (settling) return;
      settling = true;
      for (const j of stops.keys()) if (j !== i && (alone.includes(i) || alone.includes(j))) putBack(j);
      settling = false;
    },
  };
  paintLive(figure.querySelector(".shrinklab-figure"), spec, controls, source);
}

document.querySelectorAll("figure.shrinklab-live").forEach(paintStored);
