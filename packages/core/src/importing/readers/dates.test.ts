import { expect, it } from "vitest";
import { dayBegunAt, instantsIn, readTime } from "./dates.ts";

const inBerlin = instantsIn("Europe/Berlin");

it.each([
  ["2027-03-14T16:14:05.250Z", "2027-03-14T16:14:05.250Z"],
  ["2027-03-14T16:14:05.000-0530", "2027-03-14T21:44:05.000Z"],
  ["2027-03-14 16:14:05 UTC", "2027-03-14T16:14:05.000Z"],
  ["2027-03-14 16:14:05 +02", "2027-03-14T14:14:05.000Z"],
  ["Sun, 14 Mar 2027 16:14:00 GMT", "2027-03-14T16:14:00.000Z"],
  ["Sun Mar 14 2027 16:14:00 GMT+0900 (Japan Standard Time)", "2027-03-14T07:14:00.000Z"],
  ["1805040840", "2027-03-14T16:14:00.000Z"],
  ["14/Mar/27 12:10 AM", "2027-03-13T23:10:00.000Z"],
  ["14/Mär/27 12:10 PM", "2027-03-14T11:10:00.000Z"],
  ["14/juil./27 16:14", "2027-07-14T14:14:00.000Z"],
  ["March 14th, 2027 at 4:14\u202fp.m.", "2027-03-14T15:14:00.000Z"],
  ["14-Sept-2027 4 pm", "2027-09-14T14:00:00.000Z"],
  ["14.03.27, 16:14", "2027-03-14T15:14:00.000Z"],
  ["2027/3/14", "2027-03-13T23:00:00.000Z"],
  ["2027年3月14日", "2027-03-13T23:00:00.000Z"],
  ["46460.5", "2027-03-14T11:00:00.000Z"],
  ["2027-03-28 00:30", "2027-03-27T23:30:00.000Z"],
  ["2027-03-28 04:00", "2027-03-28T02:00:00.000Z"],
])("reads %s", (text, instant) => {
  const time = readTime(text, "day-first");
  expect(time && new Date(inBerlin(time)).toISOString()).toBe(instant);
});

it.each([
  "31/04/2027",
  "2027-13-01",
  "March 2027",
  "14 March",
  "2027-03-14 25:00",
  "2027-03-14 09:00 IST",
  "12",
  "soon",
])("makes no guess at %s", (text) => expect(readTime(text, "day-first")).toBeNull());

it("finds the day that began at somebody's midnight", () => {
  const day = (instant: string, zone = "UTC") => dayBegunAt(Date.parse(instant), zone);
  const midnights = ["2027-03-14T00:00Z", "2027-03-13T15:00Z", "2027-03-14T08:00Z"].map((each) => day(each));
  expect([...midnights, day("2027-03-13T11:00Z", "Pacific/Auckland")]).toEqual(Array(4).fill("2027-03-14"));
});
