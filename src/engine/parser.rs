use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use super::reporter::Reporter;
use super::{Engine, Mention};
use crate::gazetteer::Place;
use crate::pack::Error;
use crate::phrases::Phrases;
use crate::resolver::{Batch, Focus, NearestCoordinate, Options};
use crate::tagger::{Name, Stage, Stopwatch, Tagger};

/// What is known of a text as a whole, once it is parsed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Summary<'e> {
    /// The one place that the text is most about, judged by its literal mentions. It is the point of an offset or a
    /// written coordinate where that tells more exactly where the same thing is.
    pub focus: Option<Place<'e>>,
}

/// Parses texts on one thread. It owns all the scratch that it needs, so parsing never allocates.
///
/// Get one from [`Engine::parser`], and keep it for many texts. It is not `Send`, because part of its scratch is the
/// thread's.
pub struct Parser<'e> {
    engine: &'e Engine,
    tagger: Box<Tagger<'e>>,
    batch: Box<Batch<'e>>,
    focus: Box<Focus>,
    on_this_thread: PhantomData<*const ()>,
}

impl<'e> Parser<'e> {
    pub(crate) fn new(engine: &'e Engine) -> Self {
        Parser {
            engine,
            tagger: Box::new(Tagger::new(
                &engine.tagger,
                &engine.gazetteer,
                &engine.ignored,
                engine.capacities.of_tagger(),
            )),
            batch: Box::new(Batch::new(&engine.gazetteer, &engine.ranker)),
            focus: Box::default(),
            on_this_thread: PhantomData,
        }
    }

    /// Visits each mention in `text`, in order of its start. The text may be of any length.
    pub fn parse<'a>(&mut self, text: &'a str, visit: impl FnMut(&Mention<'a>)) -> Summary<'e>
    where
        'e: 'a,
    {
        self.parse_with(text, &Options::default(), visit)
    }

    /// As [`parse`](Self::parse), with a home area or other settings for this text.
    pub fn parse_with<'a>(
        &mut self,
        text: &'a str,
        options: &Options,
        mut visit: impl FnMut(&Mention<'a>),
    ) -> Summary<'e>
    where
        'e: 'a,
    {
        self.run(text, None, options, &mut visit)
    }

    /// Finds places for spans that you give, and visits one mention for each, in order.
    ///
    /// The spans are byte ranges, sorted by their starts. Other names in the text still serve as context, as do
    /// its coordinates, but no offset or coordinate is visited.
    pub fn resolve<'a>(
        &mut self,
        text: &'a str,
        spans: &[Range<usize>],
        options: &Options,
        mut visit: impl FnMut(&Mention<'a>),
    ) -> Result<Summary<'e>, Error>
    where
        'e: 'a,
    {
        let mut previous_start = 0;
        for span in spans {
            if span.start < previous_start || text.get(span.clone()).is_none_or(str::is_empty) {
                return Err(Error::Span { span: span.clone() });
            }
            previous_start = span.start;
        }
        Ok(self.run(text, Some(spans), options, &mut visit))
    }

    /// Parses `text` only to time it, and gives each stage's name and time. The stages may change between releases.
    pub fn time_stages(&mut self, text: &str) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        self.tagger.stopwatch = Stopwatch::started();
        self.parse(text, |_| {});
        self.tagger.stopwatch.lap(Stage::Resolver);
        std::mem::take(&mut self.tagger.stopwatch).times()
    }

    fn run<'a>(
        &mut self,
        text: &'a str,
        given: Option<&[Range<usize>]>,
        options: &Options,
        visit: &mut dyn FnMut(&Mention<'a>),
    ) -> Summary<'e>
    where
        'e: 'a,
    {
        let Parser { engine, tagger, batch, focus, .. } = self;
        batch.clear();
        focus.clear();
        let phrases = Phrases::new(text);
        let mut coordinates = NearestCoordinate::new(text, phrases.clone());
        let mut reporter = Reporter::new(engine, text, given.is_none().then(|| phrases.clone()), focus, visit);
        tagger.tag(text, given, phrases, |name| {
            let name = Name { written_near: coordinates.to(text, &name.span), ..name };
            batch.push(text, name, options, |name, ranking| reporter.name(name, ranking));
        });
        batch.finish(text, options, |name, ranking| reporter.name(name, ranking));
        Summary { focus: reporter.finish().best(focus.best(), &engine.gazetteer) }
    }
}
