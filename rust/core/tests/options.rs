//! Options as Rust users meet them.

use bigtwo_core::options::{Bombs, Run};
use bigtwo_core::testing::random_rules;
use bigtwo_core::{Options, Rng, Rules};
use serde_json::json;

#[test]
fn each_default_is_the_one_in_the_manual() {
    let manual = include_str!("../../../docs/rules.md");
    let of_play = &manual[manual.find("## Deal").unwrap()..manual.find("## Scoring").unwrap()];
    let row = |line: &str| {
        let (name, rest) = line.strip_prefix("| `")?.split_once("` | `")?;
        Some(format!("\"{name}\": {}", rest.split_once("` |")?.0.replace("unset", "null")))
    };
    let rows: Vec<String> = of_play.lines().filter_map(row).collect();
    let documented: Options = serde_json::from_str(&format!("{{{}}}", rows.join(","))).unwrap();
    assert!(rows.len() >= 29, "{rows:?}");
    assert_eq!(documented, Options::default());
}

#[test]
fn options_are_read_back_as_they_were_written() {
    let mut rng = Rng::new(0);
    for _ in 0..200 {
        let options = random_rules(&mut rng).options().clone();
        assert_eq!(serde_json::from_value::<Options>(json!(options)).unwrap(), options);
    }
}

#[test]
fn an_unknown_option_or_value_is_not_read() {
    let read = |options| serde_json::from_value::<Options>(options).unwrap_err().to_string();
    assert!(read(json!({"jokerz": true})).contains("unknown field `jokerz`"));
    assert!(read(json!({"bombs": "all"})).contains("`straight_flush`, `both`"));
    assert!(read(json!({"suit_order": "DCHH"})).contains("no order of D, C, H and S"));
    assert!(read(json!({"high_straights": ["A2345=34567"]})).contains("unknown variant `34567`"));
}

#[test]
fn one_error_has_every_fault() {
    let options = Options {
        players: 0,
        hand_size: Some(usize::MAX),
        low_straights: vec![Run::KingToFour],
        high_straights: vec![vec![], vec![Run::JackToTwo, Run::JackToTwo]],
        bombs: Bombs::Off,
        bombs_out_of_turn: true,
        ..Options::default()
    };
    assert_eq!(
        Rules::new(options).unwrap_err().to_string(),
        "players must be 2, 3 or 4; hand_size must be from 1 to 26; high_straights has a level \
         with no run; high_straights lists JQKA2 twice; KA234 is never a low run; \
         bombs_out_of_turn needs bombs 'quads', 'straight_flush' or 'both'"
    );
}

#[test]
fn random_rules_move_every_option_from_its_default() {
    // Pretty printing starts each option on a line that is indented once.
    let each_option = |options: &Options| -> Vec<String> {
        let text = format!("{options:#?}").replace("\n     ", "").replace("\n    ]", "");
        let lines = text.replace("\n    )", "");
        lines.lines().filter(|line| line.starts_with(' ')).map(String::from).collect()
    };
    let (mut unmoved, mut rng) = (each_option(&Options::default()), Rng::new(0));
    assert!(unmoved.len() >= 29, "{unmoved:?}");
    for _ in 0..200 {
        let drawn = each_option(random_rules(&mut rng).options());
        unmoved.retain(|option| drawn.contains(option));
    }
    assert_eq!(unmoved, [""; 0]);
}
