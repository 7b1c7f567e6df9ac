// Opens pages that the real binary wrote in a headless Chromium. Run `node tests/page/page.test.mjs [BINARY]`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";

import { Browser } from "./browser.mjs";

const binary = process.argv[2] ?? "target/debug/toposift";
const folder = mkdtempSync(join(tmpdir(), "toposift-page-"));
let browser;

/** Writes the input files, and gives the path of their page. */
function pageOf(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const page = join(folder, `${Object.keys(files)[0]}.html`);
  execFileSync(binary, ["parse", "-o", page, ...Object.keys(files).map((name) => join(folder, name))]);
  return page;
}

const jsonLines = (texts) => texts.map((text, id) => `${JSON.stringify(text.text ? text : { id, text })}\n`).join("");
const textsOf = (selector) => browser.textsOf(selector);
const clickText = (selector, text) => browser.clickText(selector, text);
const sites = () => browser.run(() => toposift.overlay.sites.map(({ label, caveat }) => [label, caveat ?? "live"]));

/** Where a position is on the screen, by Leaflet's reckoning and not the overlay's. */
function pixelOf(lat, lon) {
  const pixel = (lat, lon) => {
    const { x, y } = toposift.map.latLngToContainerPoint([lat, lon + 360 * Math.round((toposift.map.getCenter().lng - lon) / 360)]);
    const { left, top, width, height } = toposift.map.getContainer().getBoundingClientRect();
    return { x: x + left, y: y + top, isInView: x > 0 && y > 0 && x < width && y < height };
  };
  return browser.run(pixel, lat, lon);
}

/** The red, green, blue and alpha that the canvases under `selector` have at a position. */
async function colourAt(selector, lat, lon) {
  const colour = (selector, { x, y }) => {
    for (const canvas of document.querySelectorAll(`${selector} canvas`)) {
      const { left, top, right, bottom } = canvas.getBoundingClientRect();
      if (x >= left && x < right && y >= top && y < bottom) return [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data];
    }
  };
  return browser.run(colour, selector, await pixelOf(lat, lon));
}

function alert(id, { status = "Actual", type = "Alert", references = "", expires = "2999", at }) {
  const cited = references && `<references>desk@example.org,${references},2025-03-01T08:00:00+00:00</references>`;
  return `<alert xmlns="urn:oasis:names:tc:emergency:cap:1.2"><identifier>${id}</identifier><sender>desk@example.org</sender>
    <sent>2025-03-01T08:00:00+00:00</sent><status>${status}</status><msgType>${type}</msgType><scope>Public</scope>${cited}
    <info><expires>${expires}-01-01T00:00:00+00:00</expires><headline>Flooding at ${at}</headline></info></alert>`;
}

describe("the map page", { timeout: 1_200_000 }, () => {
  const REPORTS = ["😀 The road is under water in Kisumu.", "A bridge is down 40 km east of Nakuru.", "Boat needed at 0.5000S 34.2000E", "All quiet."];

  before(async () => (browser = await Browser.start(join(folder, "profile"))));
  after(async () => {
    await browser?.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  afterEach(() => {
    assert.deepEqual(browser.errors, []);
    assert.equal(browser.requests.filter((url) => !url.startsWith("data:")).length, 1, `only the page is read: ${browser.requests}`);
  });

  test("marks each mention, and draws it among towns, coasts and circles", async () => {
    await browser.open(pageOf({ "reports.jsonl": jsonLines(REPORTS) }));
    assert.deepEqual(await textsOf(".text"), REPORTS);
    const marked = ["Kisumu", "40 km east of Nakuru", "0.5000S 34.2000E"];
    assert.deepEqual(await textsOf("mark"), marked);
    assert.deepEqual(await sites(), marked.map((label) => [label, "live"]));
    assert.ok(await browser.run(() => toposift.overlay.towns.some(({ name }) => name === "Eldoret")));
    assert.equal((await colourAt(".leaflet-overlay-pane", -0.5, 34.2))[3], 255, "a symbol");
    const { lat, lon } = await browser.run(() => (({ lat, lon }) => ({ lat, lon }))(toposift.overlay.sites[1]));
    assert.ok((await colourAt(".leaflet-overlay-pane", lat - 0.12, lon))[3] > 0, "the offset's circle");

    await browser.run(() => void toposift.map.setView([-4, 40], 5));
    await browser.settle();
    assert.equal((await colourAt(".leaflet-tile-pane", -6, 35))[3], 255, "land");
    assert.equal((await colourAt(".leaflet-tile-pane", -6, 45))[3], 0, "sea");
  });

  for (const [device, size] of [["desktop", {}], ["phone", { width: 360, height: 700 }]]) {
    test(`links the map and the texts both ways on a ${device}`, async () => {
      await browser.open(pageOf({ "reports.jsonl": jsonLines(REPORTS) }), size);
      assert.ok(await browser.run(() => document.documentElement.scrollWidth <= innerWidth));
      await browser.click(await pixelOf(-0.5, 34.2));
      assert.deepEqual(await textsOf(".text"), [REPORTS[2]]);
      assert.deepEqual(await textsOf("mark.chosen"), ["0.5000S 34.2000E"]);

      await clickText("button", "All texts");
      await browser.run(() => void toposift.map.setView([50, 0], 6));
      await clickText("mark", "Kisumu");
      assert.ok((await pixelOf(-0.1, 34.76)).isInView);
      assert.match((await textsOf(".details"))[0], /^Kisumu, .*KE/);
    });
  }

  test("searches texts and their places", async () => {
    await browser.open(pageOf({ "reports.jsonl": jsonLines(REPORTS) }));
    await clickText("#search", "");
    await browser.send("Input.insertText", { text: "KÍSUMU road" });
    assert.deepEqual(await textsOf(".text"), [REPORTS[0]]);
    assert.deepEqual(await sites(), [["Kisumu", "live"]]);
  });

  test("keeps markup as text, and links only to the web", async () => {
    const text = "</script><script>document.title = 'ran'</script> <!-- <script> <b>&amp;</b> \u2028 Floods in Kisumu.";
    const item = (link) => `<item><title>Rain</title><guid>${link}</guid><link>${link}</link></item>`;
    const feed = `<rss version="2.0"><channel>${item("javascript:void(0)")}${item("https://example.org/1")}</channel></rss>`;
    await browser.open(pageOf({ "markup.jsonl": jsonLines([{ id: "<i>7</i></script>", text }]), "links.xml": feed }));
    assert.equal((await textsOf(".text"))[0], text);
    assert.equal((await textsOf("bdi"))[0], "<i>7</i></script>");
    assert.equal(await browser.run(() => document.title), "toposift map");
    assert.deepEqual(await browser.run(() => [...document.querySelectorAll("article a")].map(({ href }) => href)), ["https://example.org/1"]);
  });

  test("draws no drill, cancelled or expired alert as live", async () => {
    const alerts = {
      "live.xml": alert("live", { at: "1.0N 31.0E" }),
      "drill.xml": alert("drill", { status: "Exercise", type: "Cancel", references: "live", at: "2.0N 32.0E" }),
      "called-off.xml": alert("called-off", { at: "3.0N 33.0E" }),
      "cancel.xml": alert("cancel", { type: "Cancel", references: "called-off", at: "4.0N 34.0E" }),
      "old.xml": alert("old", { expires: "2001", at: "5.0N 35.0E" }),
    };
    await browser.open(pageOf(alerts));
    assert.deepEqual((await sites()).map(([, state]) => state), ["live", "Exercise", "Cancelled", "Cancel", "Expired"]);
    assert.deepEqual(await textsOf(".caveat"), ["Exercise", "Cancelled", "Cancel", "Expired"]);
    assert.notDeepEqual(await colourAt(".leaflet-overlay-pane", 1, 31), await colourAt(".leaflet-overlay-pane", 2, 32));
    await clickText("label", "Live only");
    assert.deepEqual(await sites(), [["1.0N 31.0E", "live"]]);
  });

  test("draws a record's own area", async () => {
    const area = "<area><areaDesc>low ground</areaDesc><polygon>10,20 10,22 12,22 12,20 10,20</polygon></area></info>";
    await browser.open(pageOf({ "area.xml": alert("area", { at: "dusk" }).replace("</info>", area) }));
    assert.ok((await colourAt(".leaflet-overlay-pane", 10.1, 20.1))[3] > 0);
    assert.equal((await colourAt(".leaflet-overlay-pane", 10.1, 19.95))[3], 0);
  });

  test("fits points on both sides of the antimeridian", async () => {
    await browser.open(pageOf({ "fiji.jsonl": jsonLines(["17.00S 179.00E", "17.50S 179.00W"]) }));
    assert.ok((await browser.run(() => toposift.map.getZoom())) > 6);
    assert.equal((await colourAt(".leaflet-overlay-pane", -17, 179))[3], 255);
    assert.equal((await colourAt(".leaflet-overlay-pane", -17.5, -179))[3], 255);
  });

  test("clusters thousands of records, and lists them a page at a time", async () => {
    const texts = Array.from({ length: 3000 }, (_, at) => `${(1 + (at % 60) / 100).toFixed(2)}N ${(30 + Math.floor(at / 60) / 100).toFixed(2)}E`);
    await browser.open(pageOf({ "many.jsonl": jsonLines(texts) }));
    assert.deepEqual(await textsOf("#tally"), ["3,000 texts · 3,000 places"]);
    const sizes = await browser.run(() => toposift.overlay.symbols.map(({ sites }) => sites.length));
    assert.ok(sizes.length < 300 && sizes.reduce((sum, size) => sum + size) === 3000);
    const listed = (await textsOf("article")).length;
    assert.ok(listed <= 100);
    await browser.run(() => document.querySelector("#texts > button").click());
    assert.ok((await textsOf("article")).length > listed);
  });

  test("opens when cut short, and takes more records without moving", async () => {
    const page = pageOf({ "cut.jsonl": jsonLines(REPORTS) });
    const whole = readFileSync(page, "utf8");
    writeFileSync(page, whole.slice(0, whole.indexOf("Boat needed")));
    await browser.open(page);
    assert.deepEqual(await textsOf(".text"), REPORTS.slice(0, 2));
    assert.match((await textsOf("#notice"))[0], /cut short/);

    const view = () => browser.run(() => toposift.map.getBounds().toBBoxString());
    const before = await view();
    await browser.run((record) => toposift.add([record]), JSON.parse(whole.split("\n").find((line) => line.includes("Boat needed"))));
    await browser.settle();
    assert.deepEqual(await textsOf(".text"), REPORTS.slice(0, 3));
    assert.equal(await view(), before);
  });

  test("opens with no records", async () => {
    await browser.open(pageOf({ "empty.jsonl": "" }));
    assert.deepEqual(await textsOf("#tally"), ["0 texts · 0 places"]);
  });
});
