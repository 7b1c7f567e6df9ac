// What a running station's page shows, in a headless Chromium. Run `node tests/page/live.test.mjs [BINARY]`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { PHONE, browser, comesTo, shows, sites, station, useStation } from "./station.mjs";

async function open(size, ...flags) {
  await station.start("0", ...flags);
  await browser.open(station.address, size);
}

describe("the live page", { timeout: 1_200_000 }, () => {
  useStation();

  test("says that it is empty, shows new messages without a reload, and keeps markup as text", async () => {
    await open(PHONE);
    await shows(".empty", /^No messages yet/);
    const texts = ["Fire at 1.5N 31.0E", `<img src=x onerror="document.title='ran'"></script><b>&amp;</b> Floods in Kisumu.`];
    for (const count of [1, 2]) {
      station.send({ id: "<i>7</i>", text: texts.at(-count) });
      await shows(".text", texts.slice(-count));
    }
    assert.deepEqual(await sites(), ["1.5N 31.0E live", "Kisumu live"]);
    assert.ok((await browser.pixelOf(1.5, 31)).isInView);
    assert.equal((await browser.textsOf("article bdi"))[0], "<i>7</i>");
    assert.deepEqual(await browser.run(() => [document.title, document.querySelectorAll("aside :is(img, b, i)").length]), ["toposift station", 0]);
  });

  test("filters by the time that it shows, by text, place and confidence, and keeps that over a reload", async () => {
    const [old, ahead, sure, vague] = ["Floods in Kisumu", "Rain to come", "Flooded at 1.5N 31.0E", "Flooding somewhere"];
    station.send({ time: "2001-02-03T12:00:00Z", text: old }, { time: "2999-01-01T00:00:00Z", text: ahead }, sure, vague);
    await open();
    await shows(".text", [vague, sure, ahead, old]);
    await browser.set("period", "1h");
    await shows(".text", [vague, sure]);
    assert.ok(await browser.run(() => [...document.querySelectorAll("time")].every(({ dateTime }) => Math.abs(Date.now() - Date.parse(dateTime)) < 3_600_000)));
    await browser.set("confidence", "0.8");
    await shows(".text", [sure]);
    await browser.run(() => void (window.isOld = true));
    await browser.send("Page.reload");
    await comesTo(() => browser.run(() => !window.isOld && document.getElementById("tally")?.textContent).catch(String), "1 of 4 texts");
    await browser.set("confidence", "");
    await browser.set("period", "between");
    await browser.set("until", "2001-02-05T00:00");
    await shows(".text", [old]);
    await browser.set("period", "");
    await browser.set("near", "1.5,31,5");
    await shows(".text", [sure]);
    await browser.set("near", "Zorbavale");
    await shows("#notice", /^Near: the gazetteer has no such place/);
    await browser.set("near", "");
    await browser.type("#search", "KÍSU");
    await shows(".text", [old]);
    station.send("Fire in Chico", "Boats to Kisumu");
    await shows(".text", ["Boats to Kisumu", old]);
  });

  test("a search takes the map along, finds ids, and shows why each card matched", async () => {
    station.send({ id: "sms-41", text: "Floods in Kisumu" }, { id: "sms-42", text: "Fire in Chico, California" });
    await open();
    for (const [words, found, lat, lon] of [["sms-41", "sms-41", -0.1, 34.76], ["fire", "Fire", 39.73, -121.84], ["kenya", "Kenya", -0.1, 34.76]]) {
      await browser.click({ x: 900, y: 30 });
      await browser.type("#search", words);
      await shows(".found", [found]);
      await comesTo(async () => (await browser.pixelOf(lat, lon)).isInView, true);
    }
    await browser.type("#search", "*");
    await shows("#notice, .empty", /nothing matches it.*No message passes/);
  });

  test("a chosen alert's pin goes grey when its Cancel comes, and goes under Live only", async () => {
    station.alert("a", "Actual", "Alert", "Flooding in Kisumu");
    await open();
    const chosen = () => browser.run(() => toposift.overlay.chosen.map(({ label, caveat }) => `${label} ${caveat ?? "live"}`));
    await shows("mark", ["Kisumu"]);
    await browser.clickText("mark", "Kisumu");
    station.alert("b", "Actual", "Cancel", "All clear");
    await comesTo(chosen, ["Kisumu Cancelled"]);

    station.append("in/c.cap", "<alert><identifier>c</identifier><status>Actual</status><info><headline>Fire in Nakuru</headline></info></alert>");
    await browser.clickText("label", "Live only");
    await shows("mark", ["Nakuru"]);
    await browser.clickText("mark", "Nakuru");
    assert.deepEqual(await chosen(), ["Nakuru live"]);
    station.append("in/d.cap", "<alert><identifier>d</identifier><status>Actual</status><msgType>Cancel</msgType><references>desk,c,2025</references></alert>");
    await comesTo(async () => [await chosen(), await sites(), await browser.textsOf(".details, .text")], [[], [], []]);
  });

  test("shows no deleted message, and none of a store that has been replaced", async () => {
    station.send("one", "two", "three");
    await open();
    await shows(".text", ["three", "two", "one"]);
    execFileSync("ogrinfo", ["-q", join(station.folder, "station.gpkg"), "-sql", "UPDATE messages SET text = 'second' WHERE fid = 2"]);
    await shows(".text", ["three", "second", "one"]);
    await station.restart("--retention", "1s");
    await shows(".text", []);
    for (const [store, texts] of [["b.gpkg", ["four", "five", "six"]], ["c.gpkg", ["seven", "eight", "nine", "ten"]]]) {
      await station.stop();
      rmSync(join(station.folder, "in/reports.jsonl"));
      station.send(...texts);
      await station.restart("--store", store);
      await shows(".text", texts.reverse());
    }
  });

  test("filters and counts cover the whole store, and older messages come on request", async () => {
    station.send("Floods in Kisumu");
    await open();
    await shows("#tally", ["1 text"]);
    for (let drill = 0; drill < 510; drill++) station.alert(`drill-${drill}`, "Exercise", "Alert", "A drill");
    await shows("#tally", ["511 texts · the newest 500 are on this page"]);
    await browser.type("#search", "drill");
    await shows("#tally", /^510 of 511 texts/);
    await comesTo(() => browser.run(() => (toposift.list.grow(), toposift.shown.records.length)), 510);
    await browser.set("search", "");
    await browser.clickText("label", "Live only");
    await shows("#tally, .text", ["1 of 511 texts", "Floods in Kisumu"]);
  });

  test("a new message leaves the focus, a selection and the reader's place as they are", async () => {
    station.send(...Array.from({ length: 40 }, (_, at) => `Fire at 1.${at}N 31.0E`));
    await open();
    await shows("#tally", ["40 texts"]);
    await browser.run(() => {
      const mark = document.querySelectorAll("mark")[20];
      mark.focus();
      getSelection().selectAllChildren(mark.parentNode);
    });
    const state = () => browser.run(() => [document.activeElement.textContent, String(getSelection()), Math.round(document.activeElement.getBoundingClientRect().top / 4)]);
    const before = await state();
    station.send("new");
    await shows("article:first-child .text", ["new"]);
    assert.deepEqual([await state(), before[1]], [before, "Fire at 1.19N 31.0E"]);
  });

  test("says so when the station hangs", async () => {
    station.send("one");
    await open();
    await shows(".text", ["one"]);
    station.process.kill("SIGSTOP");
    await shows("#notice", /^The station does not answer, so this is as of/);
    station.process.kill("SIGCONT");
    await shows("#notice", [""]);
    assert.ok((await browser.run(() => PATIENCE_SECONDS)) < 10);
  });

  test("fits a small phone, heads no card with a path, and lists the inputs that were refused", async () => {
    station.append("in/pager.log", "Floods in Zorbavale and London\n");
    station.append("in/scan&amp;.pdf", "%PDF-1.7");
    await open(PHONE, join(station.folder, "in/pager.log"));
    await shows("#open-station", ["⚠ 1"]);
    await browser.clickText("label", "To check");
    await shows("#unplaced button", ["Zorbavale 1"]);
    assert.equal((await browser.textsOf("article bdi"))[0], "pager.log:1");
    const misfits = () => {
      const controls = [...document.querySelectorAll("button, input[type=search], .tabs label, .leaflet-bar a")].filter((each) => each.checkVisibility());
      const misfit = ({ width, height, right }) => Math.min(width, height) < 44 || right > innerWidth;
      return controls.filter((each) => misfit(each.getBoundingClientRect())).map((each) => each.textContent || each.id);
    };
    assert.deepEqual(await browser.run(misfits), []);
    assert.ok((await browser.boxOf("#texts")).height > 150);
    await browser.clickText("mark", "London");
    await shows(".choices", /Canada/);
    assert.deepEqual(await browser.run(misfits), []);
    assert.ok((await browser.boxOf("#texts")).height > 70);
    await browser.press("Escape");
    await shows(".details", []);
    await browser.clickText("#open-station", "");
    await shows("#problems li", /20\d\d.*: in\/scan&amp;.pdf: this is a PDF/);
  });

  test("takes a token or a whole link, and keeps a good token over an old link's", async () => {
    station.send("one");
    await open(PHONE, "--token-file", "token");
    await shows("#notice", ["This station needs its token."]);
    const link = `${station.address}#token=${station.read("token")}`;
    for (const [given, selector, expected] of [["wrong", "#token-error", "That is not the station's token."], [link, ".text", "one"]]) {
      await browser.type("#token", given);
      await browser.clickText("button", "Open");
      await shows(selector, [expected]);
    }
    await browser.open(`${station.address}?old#token=one-of-last-year`);
    await shows(".text", ["one"]);
    await browser.run(() => localStorage.clear());
    await browser.open(link.replace("#", "?again#"));
    await shows(".text", ["one"]);
    assert.equal(await browser.run(() => location.href), station.address);
  });

  test("tells of a message in a watch area, whatever the filters, and sounds if asked", async () => {
    station.append("station.toml", "[[watch-area]]\nname = 'Lakeside'\nplace = 'Kisumu'\n");
    station.send("Old floods in Kisumu");
    await open(PHONE, "--config", "station.toml");
    await shows(".badge.watch, #alarm:not([hidden])", ["Lakeside"]);
    await browser.clickText("#open-station", "");
    await browser.clickText("label", "Sound");
    await browser.press("Escape");
    await browser.run(() => void (OscillatorNode.prototype.stop = () => (window.hasSounded = true)));
    await browser.type("#search", "quiet");
    station.send("Fire in Nakuru", "Fire in Kisumu");
    await shows("#alarm p", ["Lakeside: Fire in Kisumu"]);
    assert.ok(await browser.run(() => window.hasSounded));
    await browser.clickText("#alarm button", "Show");
    await shows(".text", ["Fire in Kisumu", "Old floods in Kisumu"]);
  });
});
