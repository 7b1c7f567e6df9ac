//! Reads the phrase that starts at one word: a street, an address, a junction or a stretch. Each reading of it comes out.

use std::ops::Range;

use super::choice::{Offers, Reading};
use super::numbers::NumberPhrase;
use super::setting::Setting;
use super::spellings::{self, Spelling, Spellings};
use crate::gazetteer::Gazetteer;
use crate::gazetteer::streets::{Junction, KeyKind, NumberFit, Placement, Street, StreetPosting};
use crate::language::streets::{Mark, Role, Word};

// In log-odds, as `evidence` is.
const THEY_MEET: f32 = 3.0;
const THEY_NEARLY_MEET: f32 = 0.5;
const SAID_TO_BE_A_CORNER: f32 = 3.0;
const AFTER_AT: f32 = 1.0;
const JOINED_BY_A_SIGN: f32 = 1.0;
const HAS_A_NUMBER: f32 = 1.25;
/// "At the corner of the", "esquina com a".
const MOST_JOINING_WORDS: usize = 4;
/// The streets of one name that are tried for a near miss.
const MOST_NEAR_MISSES: usize = 16;

pub struct Grammar<'g> {
    pub text: &'g str,
    pub words: &'g [Word],
    /// The phrase's first word.
    pub start: usize,
    pub gazetteer: &'g Gazetteer,
    pub setting: &'g Setting<'g>,
}

/// A street that a spelling may mean, and that lies where the text is.
struct Candidate<'c> {
    spelling: &'c Spelling<'c>,
    posting: StreetPosting,
    street: Street<'c>,
    /// To the text's setting.
    setting_fit: f32,
}

impl Candidate<'_> {
    fn fit(&self) -> f32 {
        self.setting_fit - self.spelling.cost(self.posting)
    }

    fn is_fuzzy(&self) -> bool {
        self.spelling.slips > 0 || self.posting.kind == KeyKind::Part
    }

    /// What a setting takes away counts against the phrase, but what it adds only tells namesakes apart.
    fn doubt(&self) -> f32 {
        (self.setting_fit + 1.0).min(0.0)
    }

    /// With nothing else to go by, a longer street is likelier.
    fn prior(&self) -> f32 {
        (f32::from(self.street.record.length_units.max(5)) / 100.0).ln() * 0.8
    }
}

/// What joins a second street to the first.
#[derive(Clone, Copy)]
struct Joint {
    /// The second street's first word.
    next: usize,
    evidence: f32,
    /// Both streets must be written with their kinds.
    needs_kinds: bool,
    /// It is "and", which also joins a list.
    may_list: bool,
}

/// A street that meets the first, as a later spelling names it.
struct Meeting {
    junction: Junction,
    posting: StreetPosting,
}

impl<'g> Grammar<'g> {
    pub fn read(&self, choice: &mut dyn Offers) {
        let mut spellings = Spellings::new();
        if let Some(number) = self.number_before_street() {
            spellings::read(self.words, number.end, self.gazetteer, false, &mut spellings);
            let addressed =
                spellings.iter().filter(|spelling| number.written.count > 1 || !self.is_before_plural(spelling));
            for candidate in addressed.flat_map(|spelling| self.candidates(spelling)) {
                choice.offer(self.address(&candidate, number, candidate.spelling.words.end));
            }
        }
        if self.words[self.start].has(Role::Corner) {
            let particles = self.words[self.start + 1..]
                .iter()
                .take(2)
                .take_while(|word| word.goes_on() && word.has(Role::Particle));
            let first = self.start + 1 + particles.count();
            if self.words.get(first).is_some_and(Word::goes_on) {
                spellings::read(self.words, first, self.gazetteer, true, &mut spellings);
                spellings.iter().for_each(|spelling| self.junctions(spelling, SAID_TO_BE_A_CORNER, choice));
            }
        }
        spellings::read(
            self.words,
            self.start,
            self.gazetteer,
            self.is_before_sign() || self.setting.is_query(),
            &mut spellings,
        );
        let cue = if self.start > 0 && self.words[self.start - 1].has(Role::At) { AFTER_AT } else { 0.0 };
        for spelling in &spellings {
            self.streets(spelling, choice);
            self.junctions(spelling, cue, choice);
            self.stretches(spelling, choice);
        }
    }

    fn is_before_sign(&self) -> bool {
        self.words.get(self.start + 1).is_some_and(|next| next.before == Mark::Joint)
    }

    fn bytes(&self, end: usize) -> Range<usize> {
        self.words[self.start].span.start..self.words[end - 1].span.end
    }

    /// Only a junction can show that a direction is wrong.
    fn candidates<'c>(&'c self, spelling: &'c Spelling<'c>) -> impl Iterator<Item = Candidate<'c>> {
        self.candidates_within(spelling, spelling.words.end)
            .filter(|candidate| !spelling.has_other_direction(candidate.posting))
    }

    /// Names before the word `end` are taken for parts of the phrase, and have no say in where it is.
    fn candidates_within<'c>(&'c self, spelling: &'c Spelling<'c>, end: usize) -> impl Iterator<Item = Candidate<'c>> {
        spelling.postings.iter().filter_map(move |posting| {
            let setting_fit =
                self.setting.fit(&self.bytes(end), spelling.layer, spelling.pack.record(posting.street)?)?;
            Some(Candidate { spelling, posting, street: spelling.pack.street(posting.street)?, setting_fit })
        })
    }

    /// The street alone, or with a number after it.
    fn streets(&self, spelling: &Spelling, choice: &mut dyn Offers) {
        let number = self.number_after(spelling);
        // Most spellings are everyday words, and this spares them the look at their streets.
        if number.is_none()
            && !self.setting.is_query()
            && spelling.postings.iter().all(|posting| self.evidence(spelling, posting, false) <= 0.0)
        {
            return;
        }
        for candidate in self.candidates(spelling) {
            let street = Reading {
                site: candidate.street.site(spelling.layer),
                end: spelling.words.end,
                evidence: self.evidence(spelling, candidate.posting, false) + candidate.doubt(),
                fit: candidate.fit() + candidate.prior(),
                is_fuzzy: candidate.is_fuzzy(),
            };
            let address = number.map(|number| self.address(&candidate, number, number.end));
            choice.offer(address.filter(|address| address.evidence > 0.0).unwrap_or(street));
        }
    }

    fn address(&self, candidate: &Candidate, number: NumberPhrase, end: usize) -> Reading {
        let (site, NumberFit { placement, metres_off_street }) =
            candidate.street.address_site(candidate.spelling.layer, number.written, number.spelling);
        let off_street = (metres_off_street as f32 / 150.0).min(4.0);
        let (evidence, fit) = match placement {
            Some(Placement::Mapped) => (1.25, 2.0),
            Some(Placement::Between) => (0.5, 1.5 - off_street - (site.radius_metres / 500.0).min(1.0)),
            Some(Placement::Beyond(metres)) => (0.0, 1.0 - off_street - (metres as f32 / 500.0).min(1.5)),
            None => (0.0, candidate.prior().min(1.0) - 1.0),
        };
        let is_block = number.written.count > 1;
        Reading {
            site,
            end,
            evidence: self.evidence(candidate.spelling, candidate.posting, true)
                + HAS_A_NUMBER
                + evidence
                + 2.0 * f32::from(is_block)
                + candidate.doubt(),
            fit: candidate.fit() + fit,
            is_fuzzy: candidate.is_fuzzy(),
        }
    }

    /// Each way in which another street may follow the word before `at`, after a sign, "and" or a word of `role`.
    fn joints(&self, at: usize, role: Role) -> impl Iterator<Item = Joint> {
        let first = self.words.get(at).filter(|word| (Mark::Space..=Mark::Joint).contains(&word.before));
        let direct = first.and_then(|word| match word.before {
            Mark::Joint => Some(Joint { next: at, evidence: JOINED_BY_A_SIGN, needs_kinds: false, may_list: false }),
            // In a sentence, such streets are a list.
            _ => self.setting.is_label().then_some(Joint {
                next: at,
                evidence: -2.0,
                needs_kinds: true,
                may_list: false,
            }),
        });
        let opens = first.is_some_and(|word| word.senses.has_any(&[Role::And, role]));
        let is_joining = move |&(position, word): &(usize, &Word)| {
            opens
                && (position == at
                    || word.goes_on() && word.senses.has_any(&[Role::Joint, Role::Corner, Role::Particle]))
        };
        let joining = self.words.iter().enumerate().skip(at).take(MOST_JOINING_WORDS).take_while(is_joining);
        let worded = joining.filter(|&(last, _)| self.words.get(last + 1).is_some_and(Word::goes_on)).map(
            move |(last, word)| {
                let is_corner = self.words[at..=last].iter().any(|word| word.has(Role::Corner));
                Joint {
                    next: last + 1,
                    evidence: if is_corner { SAID_TO_BE_A_CORNER } else { 0.0 },
                    needs_kinds: word.has(Role::Particle) && !is_corner && self.words[at].has(Role::And),
                    may_list: self.words[at].has(Role::And),
                }
            },
        );
        direct.into_iter().chain(worded)
    }

    fn meetings<'m>(&self, candidate: &'m Candidate, spelling: &'m Spelling<'m>) -> impl Iterator<Item = Meeting> {
        let junctions = candidate.street.junctions().filter(|_| spelling.layer == candidate.spelling.layer);
        junctions.flat_map(move |junction| {
            spelling.postings.of(junction.other).map(move |posting| Meeting { junction, posting })
        })
    }

    fn junctions(&self, first: &Spelling, cue: f32, choice: &mut dyn Offers) {
        let mut seconds = Spellings::new();
        for joint in self
            .joints(self.after_state(first.words.end), Role::Joint)
            .filter(|joint| !joint.needs_kinds || first.kind.is_some())
        {
            let is_expected = cue + joint.evidence > 0.0 || first.kind.is_some() && !joint.needs_kinds;
            spellings::read(self.words, joint.next, self.gazetteer, is_expected, &mut seconds);
            for second in seconds.iter().filter(|second| !joint.needs_kinds || second.kind.is_some()) {
                // "Oak Street and Elm Street are closed"
                let is_list = joint.may_list
                    && cue == 0.0
                    && self.words.get(second.words.end).is_some_and(|next| next.has(Role::AfterList));
                if is_list {
                    continue;
                }
                let reading = |candidate: &Candidate, meeting: Meeting, closeness: f32| Reading {
                    site: candidate.street.junction_site(first.layer, meeting.junction),
                    end: second.words.end,
                    evidence: self.evidence(first, candidate.posting, is_expected)
                        + self.evidence(second, meeting.posting, is_expected)
                        + (closeness + cue + joint.evidence + candidate.doubt()),
                    fit: candidate.fit() - second.cost(meeting.posting) + closeness
                        - meeting.junction.radius_metres as f32 / 100.0,
                    is_fuzzy: candidate.is_fuzzy() || second.slips > 0 || meeting.posting.kind == KeyKind::Part,
                };
                let mut have_met = false;
                for candidate in self.candidates_within(first, second.words.end) {
                    for meeting in self.meetings(&candidate, second) {
                        have_met |=
                            candidate.spelling.cost(candidate.posting) + second.cost(meeting.posting) < THEY_MEET;
                        choice.offer(reading(&candidate, meeting, THEY_MEET));
                    }
                }
                if !have_met && first.kind.is_some() && second.kind.is_some() && !joint.needs_kinds {
                    for candidate in self.candidates_within(first, second.words.end).take(MOST_NEAR_MISSES) {
                        self.near_misses(&candidate, second)
                            .for_each(|meeting| choice.offer(reading(&candidate, meeting, THEY_NEARLY_MEET)));
                    }
                }
            }
        }
    }

    fn near_misses<'m>(&self, candidate: &'m Candidate, spelling: &'m Spelling<'m>) -> impl Iterator<Item = Meeting> {
        let others = spelling
            .postings
            .iter()
            .filter(|posting| spelling.layer == candidate.spelling.layer && posting.street != candidate.street.index);
        others.filter_map(move |posting| {
            spelling.pack.record(posting.street).filter(|&other| candidate.street.may_come_near(other))?;
            Some(Meeting { junction: candidate.street.near_miss(&spelling.pack.street(posting.street)?)?, posting })
        })
    }

    /// "A between B and C"
    fn stretches(&self, first: &Spelling, choice: &mut dyn Offers) {
        let between = self.after_state(first.words.end);
        if !self.words.get(between).is_some_and(|word| word.has(Role::Between) && word.before <= Mark::Comma) {
            return;
        }
        let (mut seconds, mut thirds) = (Spellings::new(), Spellings::new());
        let has_article = self.words.get(between + 1).is_some_and(|word| word.has(Role::Particle));
        spellings::read(self.words, between + 1 + usize::from(has_article), self.gazetteer, true, &mut seconds);
        for (second, joint) in seconds
            .iter()
            .flat_map(|second| self.joints(second.words.end, Role::Until).map(move |joint| (second, joint)))
        {
            spellings::read(self.words, joint.next, self.gazetteer, true, &mut thirds);
            for third in &thirds {
                for candidate in self.candidates_within(first, third.words.end) {
                    for from in self.meetings(&candidate, second) {
                        let costs = second.cost(from.posting);
                        self.stretches_from(&candidate, from.junction, third, |stretch| {
                            let is_fuzzy = stretch.is_fuzzy || second.slips > 0;
                            choice.offer(Reading { fit: stretch.fit - costs, is_fuzzy, ..stretch });
                        });
                    }
                }
            }
        }
    }

    /// Each stretch from one junction of a street to the street `end`. It may run on from East Broadway into West Broadway.
    fn stretches_from(&self, candidate: &Candidate, from: Junction, end: &Spelling, mut visit: impl FnMut(Reading)) {
        let first = candidate.spelling;
        let goes_on = |other: &Candidate| {
            other.posting.affixes.kind == candidate.posting.affixes.kind
                && candidate.street.may_come_near(other.street.record)
        };
        for onward in self.candidates_within(first, end.words.end).filter(goes_on) {
            for to in self.meetings(&onward, end) {
                let site = candidate.street.stretch_site(first.layer, from, to.junction);
                let costs = end.cost(to.posting) + f32::from(onward.street.index != candidate.street.index);
                visit(Reading {
                    site,
                    end: end.words.end,
                    evidence: self.evidence(first, candidate.posting, true) + 2.0 * THEY_MEET + candidate.doubt(),
                    fit: candidate.fit() - costs + 2.0 * THEY_MEET - (site.radius_metres / 100.0).ln(),
                    is_fuzzy: candidate.is_fuzzy() || end.slips > 0,
                });
            }
        }
    }
}
