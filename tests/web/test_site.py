"""What is served, and what is not."""

import io
import json
import re
import shutil
import subprocess
import sys
import zipfile
from urllib.parse import quote

import pytest
import trio

from tests.support.web import LOOPBACK, WebSocketStream, get, web_files, web_server
from twinwell_protocol.checks import room_name
from twinwell_server.web import bundle
from twinwell_server.web.bytecode import find_or_make
from twinwell_server.web.fetch import read_folder
from twinwell_server.web.site import PREFIX, Site


def read(response):
    assert response.status == 200
    return response.body.open(gzipped=False).read()


def own_urls(site):
    urls = re.findall(r'"(/[^"]+)"', read(site.answer("/")).decode())
    return [*urls, urls[0].rpartition("/")[0] + "/manifest.json"]


def listed(site):
    return json.loads(read(site.answer(own_urls(site)[-1])))["files"]


@pytest.mark.parametrize("room", ["main", "page.js", "a/b", "部屋 1", "100%", "<script>", "x" * 24])
def test_every_room_has_the_same_page(site, room):
    assert site.answer("/" + quote(room)) is site.answer("/")


def test_no_room_can_take_the_files_prefix():
    with pytest.raises(ValueError, match="columns wide"):
        room_name(PREFIX)


def test_nothing_outside_the_list_is_served(site):
    folder = own_urls(site)[0].rpartition("/")[0]
    paths = [PREFIX, folder, f"{folder}/../../certificate.pem", f"{folder}/index.html", "/%ff"]
    assert {site.answer(path).status for path in paths} == {404}


def test_a_first_visit_is_under_6_5_mb_and_all_but_the_page_is_kept_for_good(site):
    files = listed(site)
    responses = [site.answer(url) for url in own_urls(site) + [f["url"] for f in files.values()]]
    assert sum(response.body.size(gzipped=True) for response in responses) < 6_500_000
    assert all("immutable" in response.headers["Cache-Control"] for response in responses)
    assert site.answer("/").headers["Cache-Control"] == "no-cache, no-transform"
    assert all("no-transform" in response.headers["Cache-Control"] for response in responses)
    assert all(len(read(site.answer(file["url"]))) == file["size"] for file in files.values())
    wasm = site.answer(files["pyodide.asm.wasm"]["url"])
    assert wasm.headers["Content-Type"] == "application/wasm"


def test_a_change_to_the_page_changes_its_urls_and_no_others(site, page, tmp_path):
    shutil.copytree(page, tmp_path / "page")
    (tmp_path / "page" / "page.js").write_text("changed")
    other = Site()
    other.load(web_files(), tmp_path / "page", trio.run(find_or_make, web_files(), tmp_path, []))
    assert listed(other) == listed(site)
    assert set(own_urls(other)).isdisjoint(own_urls(site))


def test_the_policy_allows_no_inline_script_and_no_other_origin(site):
    policy = site.answer("/").headers["Content-Security-Policy"]
    rules = {name: set(sources) for name, *sources in map(str.split, policy.split(";"))}
    assert rules["default-src"] == rules["frame-ancestors"] == {"'none'"}
    assert rules["script-src"] == {"'self'", "'wasm-unsafe-eval'"}
    assert rules["connect-src"] == {"'self'"}


def test_the_zip_has_pure_python_that_imports_and_none_of_the_server(tmp_path):
    files = {k: v for k, v in read_folder(web_files()).items() if not k.endswith(".whl")}
    archive = zipfile.ZipFile(io.BytesIO(bundle.as_zip(bundle.take_modules(files)["game.zip"])))
    archive.extractall(tmp_path)
    assert {path.stem for path in tmp_path.iterdir()} == {*bundle.OURS, *bundle.LIBRARIES}
    assert not [name for name in archive.namelist() if name.endswith((".so", ".pyd", ".pyc"))]
    imports = f"import {', '.join(bundle.LIBRARIES)}, twinwell_engine"
    subprocess.run([sys.executable, "-S", "-c", imports], cwd=tmp_path, check=True)


def test_until_it_is_ready_the_page_reloads_itself_and_after_a_failure_it_stops():
    site = Site()
    assert (site.answer("/main").status, site.answer("/").headers["Refresh"]) == (503, "2")
    site.give_up()
    assert "Refresh" not in site.answer("/").headers


def test_the_command_prints_a_link_that_works(tmp_path, program):
    with web_server(tmp_path, program=program) as server:
        assert server.link == f"{server.url}#fingerprint={server.fingerprint}"
        page = get(server.port, "/main?name=ann&ready=1").body.decode()
        assert get(server.port, page.split('"')[3]).body == b"body { margin: 0 }"


async def test_a_class_of_sixty_makes_its_first_visits_at_once_from_one_address(tmp_path):
    async def fetch(stream, urls):
        for url in urls:
            await stream.send_all(
                f"GET {url} HTTP/1.1\r\nHost: x\r\nAccept-Encoding: gzip\r\n\r\n".encode()
            )
            head, _, body = (await stream.receive_some()).partition(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            left = int(re.search(rb"Content-Length: (\d+)", head)[1]) - len(body)
            while left:
                left -= len(data := await stream.receive_some(1 << 20))
                assert data

    real = Site()
    real.load(web_files(), bundle.page_folder(), await find_or_make(web_files(), tmp_path, []))
    folder = own_urls(real)[0].rpartition("/")[0]
    urls = [f"{folder}/{name}" for name in bundle.page_files(bundle.page_folder())]
    urls = [url.replace(f"{folder}/index.html", "/") for url in urls]
    urls = [url.replace(f"{folder}/twinwell.webmanifest", "/?app") for url in urls]
    urls += [own_urls(real)[-1], *(each["url"] for each in listed(real).values())]
    with web_server(tmp_path) as server:
        streams = []
        for _ in range(60 * 6):
            streams.append(await trio.open_tcp_stream(LOOPBACK, server.port))
            await fetch(streams[-1], urls[:1])
        async with trio.open_nursery() as nursery:
            for number, stream in enumerate(streams):
                nursery.start_soon(fetch, stream, urls[number % 6 :: 6])
        for _ in range(60):
            await WebSocketStream.open(await trio.open_tcp_stream(LOOPBACK, server.port))
