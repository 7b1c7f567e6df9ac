//! English words, by the part of the engine that reads them.

use super::WordList;

// Written coordinates.

/// Labels of a latitude.
pub const LATITUDE: &str = "lat latitude";
/// Labels of a longitude.
pub const LONGITUDE: &str = "lon long lng longitude";
/// Two bare numbers after one of these are a position.
pub const POSITION_WORDS: &WordList = &WordList::new(
    "gps geo coord coords coordinate coordinates position pos posn location loc latlon latlng latlong epicentre \
     epicenter",
);
/// Two bare numbers after one of these are likelier to be a position.
pub const PLACE_PREPOSITIONS: &str = "at near from to";
/// Two bare numbers beside one of these are no position.
pub const MEASURE_WORDS: &WordList = &WordList::new(
    "freq freqs frequency frequencies hz khz mhz ghz qrg qsy version versions v ver ci range rate rates price \
     prices usd eur gbp score scores ratio mean respectively percent mm cm km kg mg ml ft mph kt kts psi bar mb hpa \
     db volts amps inches feet metres meters",
);

// Distances.

/// What may introduce a range: "about 10 - 15 km".
pub const HEDGES: &str = "about approx approximately around between roughly some";
/// In order, from 1.
pub const ONES: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                        sixteen seventeen eighteen nineteen";
/// In order, from 10.
pub const TENS: &str = "ten twenty thirty forty fifty sixty seventy eighty ninety";

// Bearings.

/// A number after one of these is no distance: "I-35 N", "Exit 12 W".
pub const NUMBERED_THINGS: &WordList = &WordList::new(
    "i us sr highway hwy route rte interstate exit road rd block unit apt gate camp zone sector ward no number \
     channel",
);

// The names that offsets start from.

/// What may stand before the name: "of the town of Chico".
pub const SETTLEMENTS: &str = "town city village capital port island township municipality community";
/// What may stand before those: "of the provincial capital, Lucca".
pub const SETTLEMENT_ADJECTIVES: &str = "small coastal port capital provincial state regional national border nearby \
                                         resort";
/// The small words inside a name, of any language.
pub const NAME_PARTICLES: &str = "de del della di do dos da das du des la las le les los el al es y am an der den \
                                  sur upon";
/// These mark a road here, though they end other names too.
pub const ROAD_CLASSES: &str = "court interstate route";
/// As in "I-80", "U.S. 90" and "M6".
pub const ROAD_LETTERS: &str = "i us s sr fm cr m a n";
/// A distance from one of these gives no point.
pub const LINES: &str = "border borders frontier line coast coastline shore river circle";
/// In capitals, these look like names or parts of names.
pub const NEVER_NAMES: &WordList = &WordList::new(
    "a an the this that these it its here there town where which our your my his her their us and or at in on to \
     from by with near for of as is was are were has had will moving today tonight yesterday monday tuesday \
     wednesday thursday friday saturday sunday",
);

// Possessives.

/// Nouns for people, in the singular: "Sylhet's team".
pub const PEOPLE: &WordList = &WordList::new(
    "team club squad coach player fan athlete runner mayor governor president minister leader ambassador envoy \
     delegation official spokesman spokeswoman spokesperson chief government council administration parliament army \
     police troop soldier firefighter rescuer volunteer doctor resident citizen people voter",
);
/// The nouns that a storm's name follows.
pub const STORMS: &WordList = &WordList::new("hurricane cyclone typhoon storm superstorm");

/// Nouns that make a site of those: "Sylhet's police station".
pub const SITES: &str = "station building buildings office offices headquarters house hall base barracks camp \
                         hospital school schools district area";

// Looking names up.

/// Endings that turn a place into its people: "Gazans", "Dubliners".
pub const DEMONYM_ENDINGS: &str = "ns n ians ian ers ites is i";

// Local names.

/// A name after one of these is a person's.
pub const TITLES: &WordList = &WordList::new(
    "mr mrs ms miss dr prof sir madam madame mme monsieur sr sra senor senora father pastor rev sister brother \
     officer sgt lt capt gen sen gov judge coach uncle aunt named called",
);
/// So is one beside any of these.
pub const PERSONAL_VERBS: &WordList = &WordList::new("said says told asked wrote replied explained added who");
/// A name after one of these is likely to be a place's, in English, French, Haitian Creole, Spanish or Portuguese.
pub const PLACE_CUES: &WordList = &WordList::new(
    "in at near from to into around outside toward towards behind opposite à près vers nan en em zone zon",
);
/// What may stand between a place and what is said of it.
pub const HELPING_WORDS: &WordList =
    &WordList::new("is was has had been being remains will be now still also completely partly");
/// What is said of places and seldom of people.
pub const BEFALLS_PLACES: &str = "flooded flooding inundated submerged underwater evacuated evacuating destroyed \
                                  flattened burning ablaze besieged shelled bombed inaccessible unreachable deserted";
/// The same in two words: the first, and a list of the second.
pub const BEFALLS_PLACES_IN_TWO: [(&str, &str); 5] = [
    ("cut", "off"),
    ("sealed", "off"),
    ("under", "water siege curfew lockdown evacuation"),
    ("without", "power electricity water"),
    ("on", "fire"),
];
/// Of the kinds of street that are everyday words too, those that end few other names.
pub const SELDOM_BUT_STREETS: &str = "drive way terrace";
/// After a state's or a county's name, these are its own: "Ohio Turnpike".
pub const ROADS_OF_AREAS: &str = "highway turnpike freeway road";
/// After a town's name, these make no person of it: "Chico Police".
pub const INSTITUTIONS: &WordList = &WordList::new(
    "police fire city town township village borough county parish council mayor municipal high middle elementary \
     school schools college university hospital medical regional community public library chamber area valley \
     airport church district",
);
/// A far place is often named after one of these.
pub const ORIGIN_CUES: &str = "from to via";
/// A text with none of these is a label, such as an address, and no sentence.
pub const SENTENCE_WORDS: &WordList =
    &WordList::new("is are was were has have had will be been said we i they he she it that not need needs");

// Addresses.

/// These follow an address, and are no plurals though they end as one does.
pub const SAID_OF_ADDRESSES: &str = "needs reports requests remains burns collapses floods loses across upstairs \
                                     downstairs towards";

// The focus.

/// "Speaking in Geneva", "told reporters in Geneva".
pub const SPEAKING: &WordList = &WordList::new(
    "speaking spoke said told reporters journalists briefing conference statement interview correspondent reporting \
     based headquartered",
);
/// After one of these, "from" names the scene and not where help came from.
pub const FROM_THE_SCENE: &WordList = &WordList::new(
    "road highway route line km miles kilometres kilometers far evacuated evacuation evacuations evacuees rescued \
     fled flee fleeing displaced reports report pictures photos video footage news update cut",
);
/// In the singular. They may act far from their seat: "Sacramento officials".
pub const AUTHORITIES: &WordList =
    &WordList::new("official authoritie government lawmaker legislator diplomat spokesman spokeswoman based");
/// The last words of newspapers' names.
pub const PAPERS: &str = "post times herald tribune news gazette journal observer express daily chronicle star sun mail \
                          telegraph standard guardian independent today press courier bulletin monitor";
