import { expect, test } from "vitest";
import {
  catching,
  links,
  log,
  repliesOf,
  replying,
  sequence,
  source,
  target,
  THROW,
  wait,
} from "../../support/bpel.js";

const compensable = (name: string, undo = name.toUpperCase()) =>
  `<scope name="${name}"><compensationHandler>${log(undo)}</compensationHandler>${log(name)}</scope>`;
const terminable = (word: string, body: string) =>
  `<scope><terminationHandler>${log(word)}</terminationHandler>${body}</scope>`;
const forEach = (parallel: string, last: string, body: string, completion = "") =>
  `<forEach counterName="i" parallel="${parallel}"><startCounterValue>1</startCounterValue><finalCounterValue>${last}</finalCounterValue>${completion}${body}</forEach>`;
const isolated = (...parts: string[]) => `<scope isolated="yes">${sequence(...parts)}</scope>`;
const joining = (condition: string) => `<flow suppressJoinFailure="yes">${links("x", "y")}
  <empty>${source("x", "true()")}</empty><empty>${source("y", "$in.n = 2")}</empty>
  ${log("ran", `<targets><joinCondition>${condition}</joinCondition><target linkName="x"/><target linkName="y"/></targets>`)}</flow>`;

test.each<[string, string, string[]]>([
  ["a flow interleaves", `<flow>${sequence(log("a"), log("b"))}${log("c")}</flow>`, ["abc", "acb", "cab"]],
  ["a link orders", `<flow>${links("l")}${log("b", target("l"))}${log("a", source("l"))}</flow>`, ["ab"]],
  [
    "a false link fails the join",
    `<flow>${links("l")}${log("a", source("l", "false()"))}${log("b", target("l"))}</flow>`,
    ["!joinFailure"],
  ],
  ["a join condition", joining("$x and not($y)"), ["ran"]],
  ["a join condition that compares", joining("$x = $y"), [""]],
  ["a join condition that counts", joining("number($x) + number($y) = 1"), ["ran"]],
  [
    "a dead path still waits for the links into it",
    `<flow suppressJoinFailure="yes">${links("x", "y")}${sequence(wait(1), log("a", source("x")))}
     <if><condition>false()</condition><empty>${target("x")}${source("y")}</empty></if>
     ${log("b", '<targets><joinCondition>not($y)</joinCondition><target linkName="y"/></targets>')}</flow>`,
    ["ab"],
  ],
  [
    "a fault makes the links out of its scope false",
    `<flow suppressJoinFailure="yes">${links("l")}${catching(log("h"), sequence(THROW, log("a", source("l"))))}${log("b", target("l"))}</flow>`,
    ["h"],
  ],
  ["a fault may come before or after its sibling", catching(log("h"), `<flow>${log("a")}${THROW}</flow>`), ["ah", "h"]],
  [
    "termination goes from the inside out, before the handler",
    catching(log("h"), `<flow>${terminable("2", terminable("1", wait(9)))}${sequence(wait(1), THROW)}</flow>`),
    ["12h"],
  ],
  [
    "a fault handler that runs is not terminated",
    catching(
      log("h"),
      `<flow>${sequence(catching(sequence(wait(5), log("a")), THROW), log("never"))}${sequence(wait(1), THROW)}</flow>`,
    ),
    ["ah"],
  ],
  [
    "compensation goes backwards",
    catching("<compensate/>", sequence(compensable("a"), compensable("b"), THROW)),
    ["abBA"],
  ],
  [
    "a scope is compensated once",
    catching(
      sequence('<compensateScope target="a"/>', "<compensate/>"),
      sequence(compensable("a"), compensable("b"), THROW),
    ),
    ["abAB"],
  ],
  [
    "each round is compensated with its own values",
    catching("<compensate/>", sequence(forEach("no", "3", compensable("a", "$i")), THROW)),
    ["aaa321"],
  ],
  [
    "the default handlers pass compensation inwards",
    catching(log("h"), `<scope>${sequence(`<scope>${compensable("a")}</scope>`, THROW)}</scope>`),
    ["aAh"],
  ],
  [
    "a parallel forEach has as many rounds as the data says",
    forEach("yes", "$in.n + 2", `<scope>${log("$i")}</scope>`),
    ["123", "132", "213", "231", "312", "321"],
  ],
  [
    "a completion condition terminates the other rounds",
    forEach(
      "yes",
      "3",
      terminable("t", "<wait><for>concat('PT', $i, 'S')</for></wait>"),
      "<completionCondition><branches>1</branches></completionCondition>",
    ),
    ["tt"],
  ],
  [
    "isolated scopes do not interleave",
    `<flow>${isolated(log("a"), log("b"))}${isolated(log("c"), log("d"))}</flow>`,
    ["abcd", "cdab"],
  ],
  [
    "handlers of a repeated alarm overlap, and are waited for",
    `<scope><eventHandlers><onAlarm><repeatEvery>'PT2S'</repeatEvery><scope>${sequence(log("("), wait(9), log(")"))}</scope></onAlarm></eventHandlers>${wait(7)}</scope>`,
    ["((()))"],
  ],
  [
    "timers that end together may ring in any order",
    `<flow>${sequence(wait(2), log("a"))}${sequence(wait(1), wait(1), log("b"))}</flow>`,
    ["ab", "ba"],
  ],
  [
    "a loop that has no end keeps its branch from nothing",
    catching(log("h"), `<flow><while><condition>true()</condition><empty/></while>${THROW}</flow>`),
    ["h"],
  ],
  ["exit ends all", `<flow>${terminable("t", wait(1))}<exit/></flow>`, ["!exit"]],
  [
    "exitOnStandardFault",
    '<scope exitOnStandardFault="yes"><throw faultName="b:selectionFailure"/></scope>',
    ["!exit"],
  ],
])("%s", async (_, activity, replies) => {
  expect(await repliesOf(replying(activity))).toEqual(replies);
});

test("the handler is chosen by name first, then by the type of the data", async () => {
  const handlers = `<catch faultName="t:a">${log("name")}</catch>
    <catch faultVariable="v" faultMessageType="t:Number">${log("$v.n")}</catch><catchAll>${log("all")}</catchAll>`;
  const after = (thrown: string) =>
    repliesOf(replying(`<scope><faultHandlers>${handlers}</faultHandlers><throw ${thrown}/></scope>`), 7);
  expect(await after('faultName="t:a" faultVariable="in"')).toEqual(["name"]);
  expect(await after('faultName="t:b" faultVariable="in"')).toEqual(["7"]);
  expect(await after('faultName="t:b" faultVariable="out"')).toEqual(["all"]);
});
