import { wordSet } from "../../base/text.ts";

export const DETERMINERS = wordSet(
  "a an the this that these those their his her its our my your some any each every no",
);

/** Words that hold a sentence together. They are part of a name only when written as one: "Bank of Ireland". */
export const GRAMMAR: ReadonlySet<string> = DETERMINERS.union(
  wordSet(`
  i me we us you u he him she it they them mine ours yours theirs someone somebody anyone anybody everyone something
  anything everything nothing who whom whose what whats which why how when where whether there here
  am is are was were be been being do does did done doing have has had having can could will would shall should may
  might must cannot cant dont doesnt didnt isnt wasnt arent werent hasnt havent wont im ive theyre thats not
  and or but so if then than because as while though although nor also too just only very really still yet already
  about above after against around at before behind below between by down during for from in inside into like of off on
  onto out over per re since through to under until up versus vs via with within without regarding
  again all another both either else ever instead rather more most much many less other others same such now
  hi hey hello hiya yo dear morning afternoon evening thanks thank thx ty cheers please pls plz kindly sorry ok okay
  yes yeah yep nope oh hmm um fyi asap btw cc ps actually maybe today yesterday tomorrow`),
);

/** The everyday words of a request at work, in their plain form. */
const EVERYDAY = wordSet(`
  able account accurate add additional address admin advise affect agent ahead amount angry annual answer apparently
  appear apply ask attach away back bad balance believe best better big bigger bill bit break breakdown bring broke call
  came cancel card case cause chance change charge chat check cheap claim clarify clear client close come comment company
  compare complain complaint concern confirm confuse confusion contact context conversation copy correct cost couple
  create credit curious current customer cycle data date day deal decline decrease delete delta describe detail
  determine diff differ difference different dig discount discrepancy dispute dollar double drop drove due earlier early
  email end error escalate euro exact expect expensive explain explanation extra fail far fee feel fell figure file find
  fine finance first fix flag folk follow found full gave get give given go goes gone good got great grew grow guy half
  handle happen happy hear help high higher hike hope huge id idea include increase info information internal investigate
  invoice issue item jot jump keep kind knew know large larger last late later latest leave left let line link list
  little log long look lot low lower made mail make mean meant mention message mind minute mismatch miss moment money
  month move name need never new next normal note notice number odd old one open order org owe paid past pay payment
  people period person ping plan possible post prepare previous price prior problem pull put quarter query question quick
  raise reach read reason receipt receive recent reconcile record reduce refund remove renew renewal reply report
  request review right rise rose run said saw say seat second see seem seen send sent set share shot show side small
  smaller soon sort spike start state statement status step stop strange subscription sudden sum summarise summarize
  summary support sure surprise take talk tax team tell thing think thought thread three ticket time told took total
  trace try turn twice two understand unexpected unhappy unusual update upgrade upset urgent use user usual verify
  wait walk want way week weird well went wonder work worry write wrong wrote year
  overdue unpaid outstanding spend spent prep brief overview rundown recap meet downgrade overcharge
  undercharge fewer retry reject bounce history switch
  monday tuesday wednesday thursday friday saturday sunday`);

/** Where the work happens. People mention these all the time, and hardly ever as the subject of a request. */
export const PLACES_OF_WORK = wordSet("stripe intercom slack knack");

export const COMPANY_SUFFIXES = wordSet(
  "inc llc ltd limited co corp corporation gmbh ag sa sas bv nv plc pty oy ab kk",
);

export function isEveryday(word: string): boolean {
  const plain = word.replace(/(?:ing|ed|es|ly)$/, "");
  const forms = [word, word.replace(/s$/, ""), plain, `${plain}e`, plain.replace(/i$/, "y")];
  return [...forms, plain.replace(/(.)\1$/, "$1")].some((form) => EVERYDAY.has(form));
}
