//! Work on several threads, and stopping it.

use pawdoku_base::generation::Options;
use pawdoku_base::parallel::{self, Stopped, Watch};
use pawdoku_base::rule_file::{BUILT_IN, RuleFile, Tier};
use pawdoku_base::work::Meter;

use crate::board::PLAIN;
use crate::generate::generator;
use crate::rules::RuleSet;

#[test]
fn parallel_results_keep_their_order() {
    let squares = parallel::map(1000, 4, &Watch::none(), |index| Ok(index * index));
    assert!(squares.unwrap().eq((0..1000).map(|index| index * index)));
}

#[test]
fn a_watch_stops_endless_work_on_every_thread() {
    let watch = Watch::new(&|_| false);
    let endless = parallel::map::<()>(100, 3, &watch, |_| {
        loop {
            watch.check()?;
        }
    });
    assert_eq!(endless.err(), Some(Stopped));
}

#[test]
fn a_generator_that_is_stopped_from_the_start_does_little_work() {
    let (name, sides) = if PLAIN { ("river", 9..=9) } else { ("star-battle", 10..=16) };
    let (_, source) = BUILT_IN.iter().find(|(known, _)| *known == name).unwrap();
    let (set, watch) = (RuleSet::new(RuleFile::parse(source, name).unwrap().into()), Watch::none());
    watch.stop();
    for side in sides {
        let options =
            Options { tier: Some(Tier::Hard), sides: Some(side..=side), ..Options::default() };
        let mut work = 0;
        let outcome = Meter::run(&watch, |meter| {
            let source = generator(&set, &options, meter).unwrap().source;
            (0..10).for_each(|index| drop(source.attempt(index, meter)));
            work = meter.work.total();
        });
        assert_eq!(outcome, Err(Stopped));
        assert!(work < 300, "{work} nodes and passes at side {side}");
    }
}
