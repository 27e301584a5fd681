
// Joins the painter to a kernel and to ipywidgets controls.

async function render({ model, el }) {
  const spec = model.get("spec");
  const waiting = new Map();
  const view = Math.random(); // one figure may be shown twice, and each view hears every reply
  let requests = 0;
  model.on("msg:custom", (reply, buffers) => {
    waiting.get(reply.id)?.({ ...reply, buffers });
    waiting.delete(reply.id);
  });
  const ask = (request) =>
    new Promise((resolve) => {
      const id = `${view} ${requests++}`;
      waiting.set(id, resolve);
      model.send({ ...request, id });
    });
  const source = {
    frames: async (states) => (await ask({ states })).frames,
    async file(state, format) {
      const reply = await ask({ state, format });
      if (reply.error) throw new Error(reply.error);
      return reply.buffers[0];
    },
  };

  const widgets = await Promise.all(spec.models.map((id) => id && model.widget_manager.get_model(id)));
  const controls = widgets.map(
    (widget) =>
      widget && {
        get: () => widget.get("index"),
        set: (index) => (widget.set("index", index), widget.save_changes()),
        watch: (callback) => widget.on("change:index", callback, el),
      },
  );

  // ipywidgets gives a slider's handle no name, and reads out its index for its value.
  const sliders = spec.controls.flatMap((control, i) => (control.kind === "slider" ? [i] : []));
  const nameHandles = () =>
    requestAnimationFrame(() => {
      el.closest(".shrinklab-live")?.querySelectorAll(".noUi-handle").forEach((handle, k) => {
        const { label, options } = spec.controls[sliders[k]];
        handle.setAttribute("aria-label", label);
        handle.setAttribute("aria-valuetext", options[controls[sliders[k]].get()]);
      });
    });
  for (const i of sliders) controls[i].watch(nameHandles);
  const appeared = new ResizeObserver(nameHandles);
  appeared.observe(el);

  const stop = paintLive(element(el, "div", { class: "shrinklab-figure" }), spec, controls, source);
  return () => {
    stop();
    appeared.disconnect();
    for (const widget of widgets) widget?.off(null, null, el);
  };
}

export default { render };
