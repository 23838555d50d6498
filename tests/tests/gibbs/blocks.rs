//! Samplers made of closures.

use credible::prelude::*;
use credible::target::Stream;

use crate::{assert_mean, assert_same_on_any_threads, each_draw, numbers};

#[derive(Default)]
struct State {
    mean: f64,
    sd: f64,
    effects: [f64; 2],
    data: [f64; 2],
}

fn normal(mean: f64, sd: f64, stream: &mut Stream) -> f64 {
    Normal::new(mean, sd).draw(stream).unwrap()
}

/// mean ~ N(0, 1), sd ~ Uniform(0.5, 2), effects ~ N(mean, 1) and data ~ N(effects, sd). The first
/// block redraws the data, so the chain's law is that joint distribution (Geweke 2004).
fn joint() -> Blocks<'static, State> {
    let start = |stream: &mut Stream| State {
        sd: normal(1.0, 1.0, stream),
        ..State::default()
    };
    Blocks::new(start)
        .draw(|s, stream| s.data = s.effects.map(|effect| normal(effect, s.sd, stream)))
        .draw(|s, stream| {
            s.mean = normal(
                s.effects.iter().sum::<f64>() / 3.0,
                3_f64.powf(-0.5),
                stream,
            )
        })
        .metropolis(
            |s| &mut s.sd,
            |s| {
                let terms =
                    (0..2).map(|j| -s.sd.ln() - 0.5 * ((s.data[j] - s.effects[j]) / s.sd).powi(2));
                if (0.5..2.0).contains(&s.sd) {
                    terms.sum()
                } else {
                    f64::NEG_INFINITY
                }
            },
        )
        .nuts(
            |s| &mut s.effects,
            |s, gradient| {
                let mut squares = 0.0;
                for (j, slope) in gradient.iter_mut().enumerate() {
                    let (prior, miss) = (s.effects[j] - s.mean, (s.data[j] - s.effects[j]) / s.sd);
                    *slope = miss / s.sd - prior;
                    squares += prior * prior + miss * miss;
                }
                -0.5 * squares
            },
        )
        .scalar("mean", |s| s.mean)
        .scalar("sd", |s| s.sd)
        .vector("effect", |s| &s.effects)
        .scalar("miss", |s| (s.data[0] - s.effects[0]) / s.sd)
}

#[test]
fn geweke_with_exact_metropolis_and_nuts_blocks() {
    let draws = Gibbs::default().run(&joint()).unwrap();
    let moments = [
        (0.0, 1.0),
        (1.25, 0.1875),
        (0.0, 2.0),
        (0.0, 2.0),
        (0.0, 1.0),
    ];
    for (index, (mean, variance)) in moments.into_iter().enumerate() {
        assert_mean(
            &format!("value {index}"),
            &each_draw(&draws, |draw| draw[index]),
            mean,
        );
        let squares = each_draw(&draws, |draw| (draw[index] - mean).powi(2));
        assert_mean(
            &format!("the variance of value {index}"),
            &squares,
            variance,
        );
    }
}

#[test]
fn the_draws_depend_on_the_seed_and_not_on_the_threads() {
    let run = |seed| {
        numbers(
            &Gibbs::default()
                .seed(seed)
                .warmup(50)
                .draws(20)
                .run(&joint())
                .unwrap(),
        )
    };
    assert_same_on_any_threads(|| run(1));
    assert_ne!(run(1), run(2));
}

/// Two standard normals of this correlation.
fn pair(correlation: f64) -> Blocks<'static, [f64; 2]> {
    let sd = (1.0 - correlation * correlation).sqrt();
    Blocks::new(|stream| [normal(0.0, 10.0, stream); 2])
        .draw(move |x, stream| x[0] = normal(correlation * x[1], sd, stream))
        .draw(move |x, stream| x[1] = normal(correlation * x[0], sd, stream))
        .vector("x", |x| x)
}

#[test]
fn a_slow_chain_is_thinned_and_a_stuck_one_fails() {
    let slow = Gibbs::default().run(&pair(0.995)).unwrap();
    assert!(slow.verdict().is_clean(), "{}", slow.summary());
    assert_mean("the variance", &each_draw(&slow, |x| x[0] * x[0]), 1.0);
    let stuck = Gibbs::default().chains(4).run(&pair(1.0 - 1e-9)).unwrap();
    assert!(!stuck.verdict().passed());
}

#[test]
fn mistakes_in_the_blocks_are_named() {
    let refusal = |blocks: Blocks<Vec<f64>>| Gibbs::default().run(&blocks).unwrap_err().to_string();
    let empty = || Blocks::new(|_| vec![1.0]);
    let reported = || empty().vector("x", |x| x);
    let positive = |x: &Vec<f64>| x[0].ln() - x[0];
    let cases = [
        (reported(), "there is no block"),
        (empty().draw(|_, _| ()), "nothing is reported"),
        (
            reported().draw(|x, _| x.push(0.0)),
            "`x`: its length changed from 1 to 2",
        ),
        (
            reported().metropolis(|x| x, |_| f64::NAN),
            "block 1 (Metropolis): its log density is NaN",
        ),
        (
            reported()
                .draw(|x, _| x[0] = 0.0)
                .metropolis(|x| x, positive),
            "block 2 (Metropolis): its log density is -inf",
        ),
        (
            reported().nuts(
                |x| x,
                |_, slope| {
                    slope[0] = f64::INFINITY;
                    0.0
                },
            ),
            "element 0 of its gradient is inf",
        ),
    ];
    for (blocks, expected) in cases {
        let message = refusal(blocks);
        assert!(message.contains(expected), "{message}");
    }
    let not_a_number = Gibbs::default().run(&reported().draw(|x, _| x[0] = f64::NAN));
    assert!(!not_a_number.unwrap().verdict().passed());
}
