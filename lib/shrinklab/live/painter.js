// Paints the frames of a live figure. It computes nothing about the picture: `source` supplies
// each frame, from a kernel or from a page's own store.
//
//   spec      size, background, frame, controls, alt and css, from `Live.spec`
//   controls  for each slider or choice, {get(), set(index), watch(callback)}; null for a point
//   source    frames(states) -> promise of [{svg} or {error}] for the first one or more states
//             file(state, format) -> promise of bytes; optional
//             moved(i, putBack) hears of each move, and may reset other controls; optional

const MOST_KEPT = 40e6; // characters of SVG
const MOST_ASKED = 12; // frames in one request ahead of need
const SETTLE_MS = 120; // stillness after a move before drawing ahead resumes
const PATIENCE_MS = 1500; // without a frame, before the figure says so
const WAITING = "Waiting for the kernel. If it has stopped, run this cell again.";
const SWEEP_MS = 5000; // from one end of a slider to the other, when it plays

function element(parent, tag, attributes = {}, text = "") {
  const node = parent.appendChild(document.createElement(tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

// Makes a point's handle, and returns it in the shape of the other controls.
function draggable(stage, { label, start, low, high }) {
  const handle = element(stage, "div", {
    class: "handle",
    tabindex: 0,
    role: "application",
    title: `${label}: drag, or use the arrow keys`,
    "data-lm-suppress-shortcuts": true,
  });
  let position = null;
  let changed = () => {};
  const set = (wanted) => {
    position = wanted && wanted.map((v, i) => Math.min(high[i], Math.max(low[i], +v.toFixed(4))));
    changed();
  };
  // The handle moves with the frame, not ahead of it: one repaint a move, and the two never part.
  const show = (at) => {
    const [x, y] = at ?? start;
    Object.assign(handle.style, { left: `${100 * x}%`, top: `${100 - 100 * y}%` });
  };
  handle.onpointerdown = (event) => {
    handle.setPointerCapture(event.pointerId);
    handle.focus({ preventScroll: true });
    event.preventDefault();
  };
  handle.onmousedown = (event) => event.stopPropagation(); // or JupyterLab takes the focus back
  handle.onpointermove = (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = stage.getBoundingClientRect();
    set([(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height]);
  };
  handle.onkeydown = (event) => {
    const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
    const arrow = arrows[event.key];
    if (!arrow) return;
    const step = event.shiftKey ? 0.1 : 0.02;
    set((position ?? start).map((v, i) => v + arrow[i] * step * (high[i] - low[i])));
    event.preventDefault();
    event.stopPropagation();
  };
  return { get: () => position, set, show, watch: (callback) => (changed = callback) };
}

// Shows the figure in `host`, and returns a function that stops it.
function paintLive(host, spec, controls, source) {
  // A shadow root keeps one figure's SVG ids and styles from every other's.
  const root = host.attachShadow({ mode: "open" });
  element(root, "style", {}, spec.css);
  const stage = element(root, "div", { class: "stage", part: "stage" });
  stage.style.aspectRatio = spec.size.join("/");
  host.style.setProperty("--aspect", spec.size[0] / spec.size[1]);
  const background = `data:image/svg+xml,${encodeURIComponent(spec.background)}`;
  element(stage, "img", { src: background, alt: spec.alt, draggable: false });
  const layer = element(stage, "div", { class: "frame" });
  const waiting = element(stage, "div", { class: "waiting", hidden: "" }, WAITING);
  const error = element(root, "pre", { class: "error", role: "alert" });
  const tools = element(root, "div", { class: "tools", part: "tools" });
  controls = controls.map((control, i) => control ?? draggable(stage, spec.controls[i]));

  const start = spec.controls.map((control) => (control.kind === "point" ? null : control.start));
  const state = () => controls.map((control) => control.get());
  const key = JSON.stringify;
  const kept = new Map([[key(start), { svg: spec.frame }]]);
  let keptSize = 0;
  let inUse = spec.controls.findIndex((control) => control.kind === "slider");
  let asking = 0; // requests not yet answered
  let moves = 0; // counts the reader's moves
  let painted = -1; // the move that the picture shows
  let lastAsked = "";
  let idle = 0;
  let patience = 0;
  let playing = 0;
  let stopped = false;

  function keep(at, frame) {
    kept.set(key(at), frame);
    keptSize += frame.svg?.length ?? 0;
    for (const [old, { svg }] of kept) {
      if (keptSize <= MOST_KEPT || kept.size === 1) break;
      kept.delete(old);
      keptSize -= svg?.length ?? 0;
    }
  }

  function paint(at, frame, move) {
    if (move <= painted) return;
    painted = move;
    layer.innerHTML = frame.svg ?? "";
    if (frame.error || error.textContent) error.textContent = frame.error ?? "";
    controls.forEach((control, i) => control.show?.(at[i]));
    host.dataset.shown = key(at);
    clearTimeout(patience);
    patience = 0;
    waiting.hidden = true;
  }

  async function ask(states, move = -1) {
    asking += 1;
    const frames = await source.frames(states);
    asking -= 1;
    frames.forEach((frame, i) => keep(states[i], frame));
    paint(states[0], frames[0], move);
    refresh();
  }

  // Paints the present state if its frame is here, and otherwise asks for it. Two requests may be
  // out at once, so that the kernel draws one frame while the last is on its way.
  function refresh() {
    if (stopped) return;
    const now = state();
    const frame = kept.get(key(now));
    stage.classList.toggle("behind", !frame);
    if (!frame) patience ||= setTimeout(() => (waiting.hidden = false), PATIENCE_MS);
    if (frame) {
      paint(now, frame, moves);
      if (!idle && !asking) drawAhead(now);
    } else if (asking < 2 && !(asking && lastAsked === key(now))) {
      lastAsked = key(now);
      ask([now], moves);
    }
  }

  // Asks for the rest of the slider in use, nearest positions first.
  function drawAhead(now) {
    if (inUse < 0) return;
    const missing = spec.controls[inUse].options
      .map((_, index) => now.with(inUse, index))
      .filter((at) => !kept.has(key(at)))
      .sort((a, b) => Math.abs(a[inUse] - now[inUse]) - Math.abs(b[inUse] - now[inUse]));
    const sliderSize = spec.controls[inUse].options.length * spec.frame.length;
    host.toggleAttribute("data-ready", !missing.length);
    if (missing.length && sliderSize < MOST_KEPT / 4) ask(missing.slice(0, MOST_ASKED));
  }

  controls.forEach((control, i) =>
    control.watch(() => {
      source.moved?.(i, (j) => controls[j].set(start[j]));
      moves += 1;
      if (spec.controls[i].kind === "slider") inUse = i;
      else {
        clearTimeout(idle);
        idle = setTimeout(() => ((idle = 0), refresh()), SETTLE_MS);
      }
      refresh();
    }),
  );

  function button(text, title, action) {
    const node = element(tools, "button", { type: "button", title }, text);
    node.onclick = action;
    return node;
  }

  function pause() {
    clearInterval(playing);
    playing = 0;
    if (play) play.textContent = "Play";
  }

  function sweep() {
    const slider = controls[inUse];
    const last = spec.controls[inUse].options.length - 1;
    let direction = 1;
    let expected = slider.get();
    play.textContent = "Pause";
    playing = setInterval(() => {
      if (slider.get() !== expected) return pause(); // the reader has taken over
      if (!host.offsetWidth) return pause(); // or has turned to another slide
      if (painted < moves || !last) return;
      if (expected + direction > last || expected + direction < 0) direction = -direction;
      slider.set((expected += direction));
    }, Math.min(700, SWEEP_MS / last));
  }

  async function save(format) {
    try {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([await source.file(state(), format)]));
      link.download = `figure.${format}`;
      link.click();
      setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    } catch (problem) {
      error.textContent = problem.message;
    }
  }

  const play = inUse >= 0 && button("Play", "Sweep the slider", () => (playing ? pause() : sweep()));
  button("Reset", "Go back to the starting view", () => {
    const slider = inUse;
    pause();
    controls.forEach((control, i) => control.set(start[i]));
    inUse = slider;
  });
  for (const format of source.file ? ["png", "svg", "pdf"] : []) {
    const name = format.toUpperCase();
    button(name, `Save this view as ${name}`, () => save(format));
  }

  refresh();
  return () => {
    stopped = true;
    pause();
  };
}
