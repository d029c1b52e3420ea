"""Headless Chromium and Firefox behind one interface, and nginx in front of a daemon."""
import contextlib
import os
import shutil
import socket
import subprocess

from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService

from harness import wait_for


class Chromium(webdriver.Chrome):
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("headless=new", "disable-background-networking", "disable-component-update",
                     "disable-sync", "no-first-run", "disable-quic", "disable-dev-shm-usage",
                     "disable-gpu", "disable-extensions", "disable-features=BackForwardCache",
                     *(["no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument(f"--{flag}")
        super().__init__(service=ChromeService(shutil.which("chromedriver")), options=options)
        self.execute_cdp_cmd("Browser.setDownloadBehavior",
                             {"behavior": "allow", "downloadPath": str(downloads)})

    def prepare(self, width, scripts, text_size):
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False})
        self.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not scripts})
        self.execute_cdp_cmd("Page.setFontSizes", {"fontSizes": {"standard": text_size}})

    def set_scheme(self, scheme):
        self.execute_cdp_cmd("Emulation.setEmulatedMedia",
                             {"features": [{"name": "prefers-color-scheme", "value": scheme}]})

    def take_errors(self):
        return [entry["message"] for entry in self.get_log("browser")]


class Firefox(webdriver.Firefox):
    """WebDriver has no commands for these settings, so scripts in the browser's window set them."""

    def __init__(self, downloads):
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr")
        options.add_argument("-headless")
        for name, value in {"network.dns.disabled": True, "browser.download.folderList": 2,
                            "browser.download.dir": str(downloads),
                            "browser.download.alwaysOpenPanel": False}.items():
            options.set_preference(name, value)
        service = FirefoxService(shutil.which("geckodriver"), log_path=os.devnull,
                                 service_args=["--allow-system-access"])
        super().__init__(service=service, options=options)
        self.set_window_size(1400, 900)

    def in_window(self, script, *arguments):
        with self.context(self.CONTEXT_CHROME):
            return self.execute_script(script, *arguments)

    def prepare(self, width, scripts, text_size):
        self.in_window("""const [width, scripts, size] = arguments;
            gBrowser.selectedBrowser.style.maxWidth = `${width}px`;
            Services.prefs.setBoolPref('javascript.enabled', scripts);
            Services.prefs.setIntPref('font.size.variable.x-western', size)""",
                       width, scripts, text_size)

    def set_scheme(self, scheme):
        self.in_window("gBrowser.selectedBrowser.browsingContext.prefersColorSchemeOverride = "
                       "arguments[0]", scheme)
        wait_for(lambda: self.execute_script(
            f"return matchMedia('(prefers-color-scheme: {scheme})').matches"))

    def take_errors(self):
        return self.in_window("""const all = Services.console.getMessageArray();
            Services.console.reset();
            return all.filter(one => one instanceof Ci.nsIScriptError && !one.flags
                && /^(http|file):/.test(one.sourceName)).map(one => one.message)""")


BROWSERS = {"chromium": Chromium, "firefox": Firefox}


@contextlib.contextmanager
def behind_nginx(url, directory):
    """Yields the address, with a sub-path, at which nginx passes requests on to `url`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in
                        ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (directory / "nginx.conf").write_text(f"""daemon off; master_process off; pid nginx.pid;
        events {{}} http {{ access_log off; {temporary} server {{ listen 127.0.0.1:{port};
            location /lab/tracker/ {{ proxy_pass {url}/; }} location / {{ return 410; }} }} }}""")
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", directory, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_for((directory / "nginx.pid").exists)
            yield f"http://127.0.0.1:{port}/lab/tracker"
        finally:
            nginx.terminate()
