"""Drives a real JupyterLab in Chromium, for the browser tests and the benchmarks."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def offline_page(browser, **options):
    """Return a page that refuses every request beyond loopback, and lists them in `refused`."""
    page = browser.new_page(**{"viewport": {"width": 1280, "height": 1000}, **options})
    page.set_default_timeout(PATIENCE_MS)
    page.refused = []
    page.context.route(
        re.compile(r"^(https?|wss?)://(?!(127\.0\.0\.1|localhost)[:/])"),
        lambda route: (page.refused.append(route.request.url), route.abort()),
    )
    return page


@contextmanager
def running(command, ready, **options):
    """Run a server until the block ends; yield the match once it has printed `ready`."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        log_file = Path(scratch, "log")
        with log_file.open("w") as log:
            server = subprocess.Popen(command, stdout=log, stderr=log, **options)
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not (found := re.search(ready, said := log_file.read_text("utf-8", "replace"))):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{said}")
                time.sleep(0.05)
            yield found
        finally:
            server.terminate()
            server.wait(30)


@contextmanager
def serve(*arguments, python=sys.executable, cwd=None):
    """Run a `shrinklab` command that starts a Jupyter server; yield what the server records."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        private = ["JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
        (home / "labconfig").mkdir()
        no_news = {"disabledExtensions": {"@jupyterlab/apputils-extension:announcements": True}}
        (home / "labconfig/page_config.json").write_text(json.dumps(no_news))
        command = [python, "-m", "shrinklab", *map(str, arguments), "--no-browser"]
        command += [
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
        ]
        environment = {**os.environ, **dict.fromkeys(private, scratch)}
        with running(command, "is running at", env=environment, cwd=cwd):
            yield json.loads(next(home.glob("jpserver-*.json")).read_text())


class Lab:
    """A running JupyterLab, and the folder that it shows."""

    def __init__(self, browser, server):
        self.browser, self.server, self.folder = browser, server, Path(server["root_dir"])
        self.pages, self.opened = [], 0

    def write(self, name, *sources):
        """Write a notebook of code cells, and return its name."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        return name

    def open(self, name, run=True, **options):
        """Open a notebook in a new page and, unless told not to, run all its cells."""
        page = offline_page(self.browser, **options)
        self.pages.append(page)
        self.opened += 1
        port, token = urlsplit(self.server["url"]).port, self.server["token"]
        page.goto(
            f"http://127.0.0.1:{port}/lab/workspaces/w{self.opened}/tree/{quote(name)}?token={token}"
        )
        wait_for_kernel(page)
        page.evaluate("jupyterapp.shell.collapseLeft()")
        if run:
            command(page, "notebook:run-all-cells")
        return page

    def close_pages(self):
        while self.pages:
            page = self.pages.pop()
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            page.context.close()


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
    )


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, and wait for it to finish."""
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def show_cell(page, text):
    """Scroll to the first cell whose source holds `text`, and return that cell."""
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            const i = notebook.widgets.findIndex(c => c.model.sharedModel.source.includes(text));
            notebook.activeCellIndex = i;
            await notebook.scrollToItem(i, "start");
        }""",
        text,
    )
    return page.locator(".jp-Cell.jp-mod-active")


@contextmanager
def present(notebook, python=sys.executable, cwd=None):
    """Run `shrinklab present`; yield the address that it prints, token and all."""
    command = [python, "-m", "shrinklab", "present", str(notebook), "--no-browser"]
    with running(command, r"(http://\S+)\s", cwd=cwd) as found:
        yield found[1]
