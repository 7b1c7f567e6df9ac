//! Takes a text through the stages, phrases and tagger to resolver, and hands its mentions to a visitor.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use super::reporter::Reporter;
use super::{Engine, Mention};
use crate::gazetteer::{Entry, Place};
use crate::pack::Error;
use crate::phrases::Phrases;
use crate::resolver::addresses::{self, Finder};
use crate::resolver::{self, Area, Batch, Focus, NearestCoordinate, Options, Resolver};
use crate::tagger::{self, Home, Name, Stage, Stopwatch, Tagger};

/// A parser remembers one name for so many words.
const WORDS_A_CACHED_NAME: usize = 8;

/// What is known of a text as a whole, once it is parsed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Summary<'e> {
    /// The one place that the text is most about, judged by its literal mentions. It is a street, an address, or the
    /// point of an offset or a written coordinate, where that tells more exactly where the same thing is.
    pub focus: Option<Place<'e>>,
}

/// All the memory that parsing writes to. It remembers words, so it serves only the engine that it was made for.
pub(super) struct Scratch {
    pub tagger: Box<tagger::Scratch>,
    resolver: Box<resolver::Scratch>,
    addresses: Box<addresses::Scratch>,
    focus: Box<Focus>,
}

impl Scratch {
    pub fn new(engine: &Engine) -> Scratch {
        Scratch {
            tagger: Box::new(tagger::Scratch::new(&engine.tagger, engine.tagger_limits())),
            resolver: Box::new(resolver::Scratch::new(engine.capacities.cached_words / WORDS_A_CACHED_NAME)),
            addresses: Box::default(),
            focus: Box::default(),
        }
    }
}

/// A parser's scratch is its own, or an [`OwnedParser`](super::OwnedParser)'s.
pub(super) enum Held<'e> {
    Owned(Scratch),
    Lent(&'e mut Scratch),
}

/// Parses texts on one thread. It has all the scratch that it needs, so parsing never allocates.
///
/// Get one from [`Engine::parser`], and keep it for many texts. It is not `Send`, because part of its scratch is the
/// thread's. To keep one in a struct, or to move it between threads, use an [`OwnedParser`](super::OwnedParser).
pub struct Parser<'e> {
    engine: &'e Engine,
    scratch: Held<'e>,
    on_this_thread: PhantomData<*const ()>,
}

impl<'e> Parser<'e> {
    /// `scratch` must have been made or warmed up on the calling thread.
    pub(super) fn new(engine: &'e Engine, scratch: Held<'e>) -> Self {
        Parser { engine, scratch, on_this_thread: PhantomData }
    }

    /// Visits each mention in `text`, in order of its start. The text may be of any length.
    pub fn parse<'a>(&mut self, text: &'a str, visit: impl FnMut(&Mention<'a>)) -> Summary<'e>
    where
        'e: 'a,
    {
        self.parse_with(text, &Options::default(), visit)
    }

    /// As [`parse`](Self::parse), with a home area or other settings for this text.
    pub fn parse_with<'a>(&mut self, text: &'a str, options: &Options, visit: impl FnMut(&Mention<'a>)) -> Summary<'e>
    where
        'e: 'a,
    {
        self.visit_all(text, None, options, visit)
    }

    /// As [`parse_with`](Self::parse_with), until the visitor breaks. Then its value comes back in place of the summary.
    ///
    /// The mentions are those that `parse_with` gives. Names are resolved 128 at a time, so the text is read that far
    /// past the last one visited, and the rest of it is not tagged.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let engine = toposift::Engine::new()?;
    /// let text = "Floods cut the road from Sylhet to Sunamganj.";
    /// let first = engine.parser().parse_until(text, &Default::default(), |mention| match mention.place() {
    ///     Some(place) => ControlFlow::Break(place),
    ///     None => ControlFlow::Continue(()),
    /// });
    /// assert_eq!(first.break_value().map(|place| place.name), Some("Sylhet"));
    /// # Ok::<(), toposift::Error>(())
    /// ```
    pub fn parse_until<'a, B>(
        &mut self,
        text: &'a str,
        options: &Options,
        visit: impl FnMut(&Mention<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B, Summary<'e>>
    where
        'e: 'a,
    {
        self.visit_until(text, None, options, visit)
    }

    /// Finds places for spans that you give, and visits one mention for each, in order.
    ///
    /// The spans are byte ranges, sorted by their starts. Other names in the text still serve as context, as do
    /// its coordinates, but no offset, coordinate or street is visited.
    pub fn resolve<'a>(
        &mut self,
        text: &'a str,
        spans: &[Range<usize>],
        options: &Options,
        visit: impl FnMut(&Mention<'a>),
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
        Ok(self.visit_all(text, Some(spans), options, visit))
    }

    /// Parses `text` only to time it, and gives each stage's name and time. The stages may change between releases.
    pub fn time_stages(&mut self, text: &str) -> impl Iterator<Item = (&'static str, Duration)> + use<> {
        self.scratch().tagger.stopwatch = Stopwatch::started();
        self.parse(text, |_| {});
        let stopwatch = &mut self.scratch().tagger.stopwatch;
        stopwatch.lap(Stage::Resolver);
        std::mem::take(stopwatch).times()
    }

    fn scratch(&mut self) -> &mut Scratch {
        match &mut self.scratch {
            Held::Owned(scratch) => scratch,
            Held::Lent(scratch) => scratch,
        }
    }

    fn visit_all<'a>(
        &mut self,
        text: &'a str,
        given: Option<&[Range<usize>]>,
        options: &Options,
        mut visit: impl FnMut(&Mention<'a>),
    ) -> Summary<'e>
    where
        'e: 'a,
    {
        let ControlFlow::Continue(summary) = self.visit_until::<Infallible>(text, given, options, |mention| {
            visit(mention);
            ControlFlow::Continue(())
        });
        summary
    }

    /// Keeps the visitor's value aside, so that the stages are compiled once for all visitors.
    fn visit_until<'a, B>(
        &mut self,
        text: &'a str,
        given: Option<&[Range<usize>]>,
        options: &Options,
        mut visit: impl FnMut(&Mention<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B, Summary<'e>>
    where
        'e: 'a,
    {
        let mut value = None;
        let summary = self.run(text, given, options, &mut |mention| visit(mention).map_break(|why| value = Some(why)));
        value.map_or(ControlFlow::Continue(summary), ControlFlow::Break)
    }

    /// The summary is empty if the visitor breaks.
    fn run<'a>(
        &mut self,
        text: &'a str,
        given: Option<&[Range<usize>]>,
        options: &Options,
        visit: &mut dyn FnMut(&Mention<'a>) -> ControlFlow<()>,
    ) -> Summary<'e>
    where
        'e: 'a,
    {
        let engine = self.engine;
        let Scratch { tagger, resolver, addresses, focus } = self.scratch();
        let phrases = Phrases::new(text);
        let mut coordinates = NearestCoordinate::new(text, phrases.clone());
        let mut batch = Batch::new(text, options, &engine.gazetteer, &engine.ranker, resolver);
        let streets = Finder::new(text, options, &engine.gazetteer, &engine.ignored, phrases.clone(), addresses)
            .filter(|_| given.is_none());
        let mut reporter =
            Reporter::new(engine, text, options, given.is_none().then(|| phrases.clone()), streets, focus, visit);

        let holds = |entry: &Entry| options.near.as_ref().is_some_and(|home| home.holds(entry));
        let home = options.near.as_ref().and_then(Area::vicinity).filter(|_| options.resolver == Resolver::Context);
        let tagging = Tagger { home: home.map(|vicinity| Home { holds: &holds, vicinity }), ..engine.tagger() };

        let mut stages = || {
            tagging.tag(tagger, text, given, phrases.clone(), |name| {
                let name = Name { written_near: coordinates.to(text, &name.span), ..name };
                batch.push(name, |resolved| reporter.names(resolved))
            })?;
            batch.finish(|resolved| reporter.names(resolved))?;
            reporter.finish()
        };
        Summary { focus: stages().continue_value().and_then(|()| reporter.focus(&engine.gazetteer)) }
    }
}
