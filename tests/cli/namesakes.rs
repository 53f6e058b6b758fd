//! Agents that share a path are told apart by numbers, in explanations and in commands.

use crate::folder::Folder;
use serde_json::{Value, json};

const CART: &str = "
body Cart { factory speed: Speed in 0 m/s ..= 40 m/s step 1 m/s }
engineer Want(wanted: Speed) for Cart { satisfaction(speed) = near(speed, wanted, 20 m/s) }
manager Pair for Cart {
  contract Want(1 m/s * i) for i in [1, 2]
  do Want(3 m/s)
}
actor Driver for Cart {
  contract Want(4 m/s)
  contract Want(5 m/s)
  contract pair = Pair
}
";

/// Each agent's exact path, its status and its organisational priority, after some lines.
fn agents_after(lines: &[Value]) -> Vec<String> {
    let lines = lines.iter().cloned().chain([json!({"explain": true})]);
    let input: String = lines.map(|line| format!("{line}\n")).collect();
    let replies = Folder::with("cart.actor", CART)
        .feed("drive cart.actor Driver", input.as_bytes())
        .json_lines();
    let errors = replies.iter().filter_map(|it| it["error"].as_str().map(str::to_owned));
    let agents = replies.last().unwrap()["explanation"]["agents"].as_array().unwrap()[1..].iter();
    let agents = agents.map(|it| {
        let path = it.get("exact_path").unwrap_or(&it["path"]).as_str().unwrap();
        format!("{path} {} {}", it["status"].as_str().unwrap(), it["organisational"])
    });
    errors.chain(agents).collect()
}

fn direct(commands: &[&str]) -> Value {
    json!({"direct": commands})
}

#[test]
fn a_number_reaches_one_agent_which_keeps_it_while_its_namesakes_come_and_go() {
    let lines = [
        direct(&["spawn Want(6 m/s)", "spawn Want(7 m/s)", "priority Want#1 2", "kill Want#2"]),
        direct(&["kill Want#3", "suspend pair.Want#1[1]", "priority pair.Want#2 3"]),
        direct(&["kill Want#3"]),
        direct(&["priority Want#4 4"]),
    ];
    insta::assert_debug_snapshot!(agents_after(&lines), @r#"
    [
        "`direct[0]`: `Want#3` is not at work",
        "Want#1 working 2.0",
        "Want#2 killed 0.0",
        "pair working 1.0",
        "pair.Want#1[0] working 1.0",
        "pair.Want#1[1] suspended 0.0",
        "pair.Want#2 working 3.0",
        "Want#4 working 4.0",
    ]
    "#);
}

#[test]
fn a_number_outlasts_a_snapshot() {
    let folder = Folder::with("cart.actor", CART);
    let lines = format!(
        "{}\n{}\n",
        direct(&["spawn Want(6 m/s)", "spawn Want(7 m/s)"]),
        json!({"direct": ["kill Want#3"], "snapshot": true})
    );
    let snapshot =
        folder.feed("drive cart.actor Driver", lines.as_bytes()).json_lines()[1]["snapshot"].take();
    assert_eq!(agents_after(&[json!({"restore": snapshot})]).last().unwrap(), "Want#4 working 1.0");
}

#[test]
fn in_a_program_a_contract_must_be_named_instead() {
    let folder =
        Folder::with("cart.actor", format!("{CART}order Stop for Cart {{ kill Want#2 }}\n"));
    assert!(folder.ease("check cart.actor").stderr.contains("give its contract a name"));
}
