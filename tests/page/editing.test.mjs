// What an operator does on a station's page, in a headless Chromium. Run `node tests/page/editing.test.mjs [BINARY]`.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { PHONE, browser, comesTo, shows, sites, station, useStation } from "./station.mjs";

async function open(texts, size, ...flags) {
  station.send(...texts);
  await station.start("0", ...flags);
  await browser.open(station.address + (flags.includes("--token-file") ? `#token=${station.read("read")}` : ""), size);
  await shows(".text", texts.toReversed());
}

/** What a person has set in a stored message: the words, and their country, their latitude or null. */
async function corrections(number) {
  const { mentions } = await station.get(`messages/${number}`);
  return mentions.filter(({ set_by: by }) => by).map(({ text, place }) => [text, place && (place.country ?? Math.round(place.lat))]);
}

describe("correcting", { timeout: 1_200_000 }, () => {
  useStation();

  test("on a phone: a runner-up, a search, a tap on the map, not a place, and undo", async () => {
    await open(["Floods in London"], PHONE);
    await browser.clickText("mark", "London");
    await shows(".editor > p:first-child", /^For it: .*its size/);
    const set = async (expected, details) => {
      await comesTo(() => corrections(1), [["London", expected]]);
      await shows(".details", details);
    };
    await browser.clickText(".choices button", "Canada");
    await set("CA", /Ontario.*Set by a person. The machine had London, England/);
    await browser.type(".editor input[type=search]", "Kisumu");
    await shows(".choices", /Kenya/);
    await browser.clickText(".choices button", "Kenya");
    await set("KE", /^Kisumu/);
    await browser.clickText("button", "Point on the map");
    await browser.run(() => void toposift.map.setView([10, 20], 12));
    await browser.click(await browser.pixelOf(10.005, 20.005));
    await browser.clickText("button", "Put it here");
    await set(10, /10\.0\d+, 20\.0/);
    await browser.clickText("button", "Not a place");
    await set(null, /Not a place/);
    assert.deepEqual(await sites(), []);
    await browser.clickText("#outcome button", "Undo");
    await set(10, /10\.0\d+, 20\.0/);
  });

  test("selected words become a place for always, and stored messages follow", async () => {
    await open(["Boats at the old ferry", "😀 Help at the old ferry now"], PHONE);
    await browser.run((words = document.querySelector(".text").firstChild) => getSelection().setBaseAndExtent(words, 14, words, 25));
    await browser.clickText("button", "Add a place");
    await browser.clickText("label", "Always");
    await browser.type(".editor input[type=search]", "1.5N 31.0E");
    await shows(".choices button", /1\.5/);
    await browser.clickText(".choices button", "1.5");
    await shows("#outcome p", ["From now on “old ferry” is placed."]);
    await browser.clickText("button", "Apply to stored");
    station.send("Fire by the old ferry");
    await shows("mark", ["old ferry", "old ferry", "old ferry"]);
    assert.deepEqual([await corrections(1), await corrections(2)], [[], [["old ferry", 2]]]);
  });

  test("by keyboard alone", async () => {
    await open(["Floods in London by the old ferry"]);
    const use = async (words, key = "Enter") => {
      await browser.tabTo(words);
      await browser.press(key);
    };
    await use("London");
    await shows(".choices", /Canada/);
    await use("Canada");
    await shows(".details", /Set by a person/);
    await browser.press("Escape");
    await shows(".details", []);
    assert.equal(await browser.run(() => document.activeElement.textContent), "London");

    await use("Add a place");
    await browser.send("Input.insertText", { text: "old ferry" });
    await browser.press("Enter");
    await use("Always", " ");
    await use("Point on the map");
    await browser.run(() => void toposift.map.setView([10, 20], 12));
    for (const key of ["ArrowRight", "Enter", "Enter"]) await browser.press(key);
    await comesTo(() => corrections(1), [["London", "CA"], ["old ferry", 10]]);
    await shows("mark", ["London", "old ferry"]);
    await use("Mark checked");
    await shows(".badge", ["Checked", "Corrected"]);
    assert.deepEqual([await browser.run(() => document.activeElement.textContent), (await station.get("lessons")).lessons.length], ["Uncheck", 1]);
  });

  test("a pasted message is drawn as live, and is stored only by Keep, with the write token", async () => {
    await open([], PHONE, "--token-file", "read", "--write-token-file", "write");
    await shows("#tally", ["0 texts"]);
    await browser.clickText("button", "Paste");
    await browser.type("#pasted", "<u>Boat</u> needed in Kisumu");
    await browser.clickText("button", "Place it");
    await shows(".text, .badge", ["Pasted, not stored", "<u>Boat</u> needed in Kisumu"]);
    assert.deepEqual(await sites(), ["Kisumu live"]);
    await browser.clickText("article button", "Keep");
    await comesTo(() => browser.run(() => document.getElementById("sign-in").open), true);
    await browser.type("#token", station.read("write"));
    await browser.clickText("button", "Open");
    await comesTo(() => browser.run(() => toposift.shown.version), "allowed");
    assert.deepEqual(await browser.textsOf("#tally"), ["0 texts"]);
    await browser.clickText("article button", "Keep");
    await shows("#tally, .text, .badge", ["1 text", "<u>Boat</u> needed in Kisumu"]);
  });
});
