use pawdoku_base::parallel::{self, Stopped, Watch};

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
