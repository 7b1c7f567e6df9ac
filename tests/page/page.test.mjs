// Opens pages that the real binary wrote in a headless Chromium. Run `node tests/page/page.test.mjs [BINARY]`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Browser } from "./browser.mjs";

const binary = process.argv[2] ?? "target/debug/toposift";
const folder = mkdtempSync(join(tmpdir(), "toposift-page-"));
const PHONE = { width: 360, height: 600 };
const pack = (name) => ["--gazetteer", fileURLToPath(new URL(`../data/${name}.pack`, import.meta.url))];
let browser;

/** Writes the input files, and gives the path of their page. */
function pageOf(files, ...flags) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const page = join(folder, `${Object.keys(files)[0]}.html`);
  execFileSync(binary, ["parse", "-o", page, ...flags, ...Object.keys(files).map((name) => join(folder, name))], { stdio: "pipe" });
  return page;
}

const jsonLines = (texts) => texts.map((text, id) => `${JSON.stringify(text.text ? text : { id, text })}\n`).join("");
const textsOf = (selector) => browser.textsOf(selector);
const clickText = (selector, text) => browser.clickText(selector, text);
const pixelOf = (lat, lon) => browser.pixelOf(lat, lon);
const sites = () => browser.run(() => toposift.overlay.sites.map(({ label, caveat }) => [label, caveat ?? "live"]));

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
    assert.ok(await browser.run(() => toposift.view.towns.some(({ name }) => name === "Eldoret")));
    assert.equal((await colourAt(".leaflet-overlay-pane", -0.5, 34.2))[3], 255, "a symbol");
    const { lat, lon } = await browser.run(() => (({ lat, lon }) => ({ lat, lon }))(toposift.overlay.sites[1]));
    assert.ok((await colourAt(".leaflet-overlay-pane", lat - 0.12, lon))[3] > 0, "the offset's circle");

    await browser.run(() => void toposift.map.setView([-4, 40], 5));
    await browser.settle();
    assert.equal((await colourAt(".leaflet-tile-pane", -6, 35))[3], 255, "land");
    assert.equal((await colourAt(".leaflet-tile-pane", -6, 45))[3], 0, "sea");
  });

  for (const [device, size] of [["desktop", {}], ["phone", PHONE]]) {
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
      assert.match((await textsOf(".details"))[0], /^Kisumu, .*Kenya/);
      const { top, bottom } = await browser.boxOf(".details");
      assert.ok(top > 0 && bottom <= (size.height ?? 760), "the details are on the screen");
    });
  }

  test("searches whole words and countries' names, and takes the map to what it finds", async () => {
    const texts = ["Rain in Niamey, Niger", "Rain in Lagos, Nigeria", "The road is under water in Kisumu.", "A broad front is near Lima."];
    await browser.open(pageOf({ "words.jsonl": jsonLines(texts) }));
    for (const [words, found, lat, lon] of [["niger", 0, 13.5, 2.1], ["road", 2, -0.1, 34.76], ["Peru", 3, -12.05, -77.03], ["KÍSU", 2, -0.1, 34.76]]) {
      await browser.run(() => void toposift.map.setView([60, 100], 8));
      await browser.type("#search", words);
      assert.deepEqual(await textsOf(".text"), [texts[found]]);
      assert.ok((await pixelOf(lat, lon)).isInView, words);
    }
  });

  test("shows how sure each place is, hides the doubtful on request, and lists the texts with no place", async () => {
    const texts = ["Floods in Kisumu, Kenya", "Floods in Springfield", "All quiet."];
    await browser.open(pageOf({ "odds.jsonl": jsonLines(texts) }));
    assert.deepEqual(await textsOf("mark.doubtful"), ["Springfield"]);
    const shown = () => [...document.querySelectorAll("mark")].map((mark) => [mark.dataset.odds, toposift.overlay.siteLabel(mark.mention.mark)]);
    for (const [inList, onPin] of await browser.run(shown)) assert.ok(/^\d+%/.test(inList) && onPin.endsWith(inList.replace("?", "")));
    await clickText("label", "No place (1)");
    assert.deepEqual(await textsOf(".text"), texts.slice(2));
    await clickText("label", "All");
    await browser.set("least", "0.5");
    assert.deepEqual((await sites()).map(([name]) => name), ["Kisumu", "Kenya"]);
  });

  test("opens on where most places are, and says that there are more", async () => {
    await browser.open(pageOf({ "stray.jsonl": jsonLines([...REPORTS, "Fire at 48.85N 2.35E"]) }));
    const inView = async () => [(await pixelOf(-0.5, 34.2)).isInView, (await pixelOf(48.85, 2.35)).isInView];
    assert.deepEqual(await inView(), [true, false]);
    await clickText("button", "Fit all (1 more)");
    assert.deepEqual(await inView(), [true, true]);
  });

  test("Back returns to the list as it was scrolled", async () => {
    await browser.open(pageOf({ "back.jsonl": jsonLines(Array.from({ length: 80 }, (_, at) => `Fire at 1.0N ${30 + at}.0E`)) }), PHONE);
    await browser.run(() => void (document.getElementById("texts").scrollTop = 1500));
    await browser.click(await pixelOf(1, 70));
    assert.ok((await textsOf(".text")).length < 20);
    await browser.run(() => new Promise((done) => addEventListener("popstate", () => done(), history.back())));
    await browser.settle();
    assert.deepEqual(await browser.run(() => [document.getElementById("texts").scrollTop, document.getElementById("details").hidden]), [1500, true]);
  });

  test("keeps a position left to right in right-to-left text", async () => {
    await browser.open(pageOf({ "arabic.jsonl": jsonLines(["فيضانات في الخرطوم عند 15.5007, 32.5599 الآن"]) }));
    const lefts = (selector) => {
      const words = [...document.querySelectorAll(selector)].find((each) => each.textContent.includes("15.5")).firstChild;
      const leftOf = (at, range = new Range()) => (range.setStart(words, at), range.setEnd(words, at + 1), range.getBoundingClientRect().left);
      return [leftOf(0), leftOf(words.length - 1)];
    };
    await clickText("mark", "15.5");
    for (const selector of ["mark", ".details code"]) assert.ok((await browser.run(lefts, selector)).reduce((first, last) => first < last), selector);
  });

  test("draws the packs' streets and borders, and prints with its time, legend and scale", async () => {
    await browser.open(pageOf({ "town.jsonl": jsonLines(["Crash at Nelson St & Union St"]) }, ...pack("v1-streets"), ...pack("v1-areas"), "--near=-3.6,39.8,15"));
    const names = await browser.run(() => toposift.view.features.map(({ name }) => name));
    assert.ok(names.includes("Juniper Avenue") && names.includes("Lower Reach"), `${names}`);
    await browser.run(() => toposift.setPrinting(true));
    assert.match((await textsOf("#caption"))[0], /Printed .*20\d\d.*1 text/);
    const A4 = { right: (190 / 25.4) * 96, bottom: (277 / 25.4) * 96 };
    for (const part of ["#caption", "#map", "#key", ".leaflet-control-scale"]) {
      const { height, right, bottom } = await browser.boxOf(part);
      assert.ok(height > 0 && right <= A4.right + 1 && bottom <= A4.bottom, part);
    }
  });

  test("shades counted areas, with a legend", async () => {
    const texts = ["3.45S 39.7E", "3.46S 39.7E", "3.45S 39.9E", "All quiet."];
    await browser.open(pageOf({ "counts.jsonl": jsonLines(texts) }, ...pack("v1-areas"), "--count-by", "2"));
    assert.deepEqual(await textsOf("#shading li"), ["2", "1", "1 no place"]);
    const shades = await Promise.all([[-3.75, 39.75], [-3.75, 39.85], [-3.625, 39.675]].map((at) => colourAt(".leaflet-layer:last-child", ...at)));
    assert.equal(new Set(shades.map(String)).size, 3, `${shades}`);
    await browser.click(await pixelOf(-3.75, 39.75));
    assert.deepEqual(await textsOf(".details"), ["Upper ReachKE9001 · 2 live texts"]);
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

  test("draws all of a record's own areas, which can be clicked", async () => {
    const polygons = "<polygon>10,20 10,22 12,22 12,20 10,20</polygon><polygon>15,28 15,29 16,29 15,28</polygon>";
    await browser.open(pageOf({ "area.xml": alert("area", { at: "dusk" }).replace("</info>", `<area><areaDesc>low ground</areaDesc>${polygons}</area></info>`) }));
    assert.ok((await colourAt(".leaflet-overlay-pane", 10.2, 20.2))[3] > 0);
    assert.equal((await colourAt(".leaflet-overlay-pane", 10.2, 19.8))[3], 0);
    await browser.click(await pixelOf(10.2, 20.2));
    assert.match((await textsOf(".details"))[0], /^Given by the source/);
    await browser.run(() => void toposift.map.setView([60, 100], 8));
    await clickText("button", "Show its own areas");
    assert.ok((await pixelOf(10, 20)).isInView && (await pixelOf(16, 29)).isInView);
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

  test("opens when cut short", async () => {
    const page = pageOf({ "cut.jsonl": jsonLines(REPORTS) });
    const whole = readFileSync(page, "utf8");
    writeFileSync(page, whole.slice(0, whole.indexOf("Boat needed")));
    await browser.open(page);
    assert.deepEqual(await textsOf(".text"), REPORTS.slice(0, 2));
    assert.match((await textsOf("#notice"))[0], /cut short/);
  });

  test("opens with no records", async () => {
    await browser.open(pageOf({ "empty.jsonl": "" }));
    assert.deepEqual(await textsOf("#tally"), ["0 texts · 0 places"]);
  });
});
