//! The real window, worked by pointer and key events from the X server.

use std::fs;

use crate::desk::{Desk, Picture};
use crate::{finish, studio};

/// The first body's colour, in any light.
fn coral([red, green, blue]: [i32; 3]) -> bool {
    red > green + 30 && (green - blue).abs() < 15 && green > 40
}

/// The second body's.
fn blue([red, green, blue]: [i32; 3]) -> bool {
    blue > green + 20 && green > red + 20
}

/// That of tools.
fn steel([red, green, blue]: [i32; 3]) -> bool {
    red > 90 && (3..15).contains(&(green - red)) && (3..15).contains(&(blue - green))
}

/// That of contacts.
fn yellow([red, green, blue]: [i32; 3]) -> bool {
    red > green && green > blue + 90
}

#[test]
fn a_body_is_dragged_into_another_and_the_replay_is_exact() {
    let Some(desk) = Desk::new() else { return };
    let Some(mut window) = desk.open("left.mesh right.mesh") else { return };
    let start = window.shows("two blocks", |own| own.count(coral).min(own.count(blue)) > 2000);
    let ([x, y], [to_x, to_y]) = (start.middle(coral), start.middle(blue));
    assert_eq!(start.count(yellow), 0);

    // Held still, it meets nothing.
    desk.xdotool(&format!("mousemove {x} {y} mousedown 1 mousemove {} {y}", x + 4));
    window.until(|row| row.step == 40);
    assert!(window.rows.iter().all(|row| row.contacts == 0));
    desk.xdotool(&format!("mousemove {to_x} {to_y}"));
    window.until(|row| row.contacts > 0);
    window.shows("the block where it is held", |own| own.middle(coral)[0] > x.midpoint(to_x));
    desk.xdotool("mouseup 1 key c");
    window.until(|row| row.bodies == 3);
    desk.xdotool("key a");
    window.until(|row| row.bodies == 4);
    desk.xdotool("key Delete");
    window.until(|row| row.bodies == 3);

    desk.xdotool("key space s");
    let name = window.said("saved ");
    let live = std::mem::take(&mut window.rows);
    desk.xdotool("key p");
    assert!(window.said("the replay of").ends_with("is exact"));
    assert_eq!(live, window.rows);
    let outcome = finish(&mut studio(&desk.folder, &format!("{name} --check")));
    assert!(outcome.status == 0 && outcome.err.contains("is exact"), "{outcome:?}");
    let text = fs::read_to_string(desk.folder.path().join(&name)).unwrap();
    fs::write(desk.folder.path().join(&name), text.replace("remove 0", "remove 1")).unwrap();
    assert_eq!(finish(&mut studio(&desk.folder, &format!("{name} --check"))).status, 1);

    desk.xdotool("key r");
    window.shows("the start again", |own| own.distance(&start) == 0);
    window.settle("mousemove 350 50 mousedown 3");
    desk.xdotool("mousemove 425 70");
    window.shows("an orbit", |own| own.distance(&start) > 2000);
    desk.xdotool("mouseup 3 key f");
    window.shows("the first view", |own| own.distance(&start) == 0);

    // A bad file leaves the scene as it is. The clicks are on "Open files", its field and "Open".
    window.settle("mousemove 30 36 click 1");
    window.settle("mousemove 50 51 click 1");
    window.settle("key g o n e period o b j");
    desk.xdotool("mousemove 25 91 click 1");
    assert!(window.said("error: ").contains("gone.obj"));
    window.shows("the scene still", |own| own.distance(&start) == 0);
    desk.xdotool("mousemove 350 50 click --repeat 3 5");
    window.shows("a zoom out", |own| own.count(coral) < start.count(coral) * 9 / 10);
}

#[test]
fn the_instrument_is_dragged_into_the_organ_and_its_contacts_show() {
    let Some(desk) = Desk::new() else { return };
    let Some(mut window) = desk.open("surgery") else { return };
    let start = window.shows("the shaft", |own| own.count(steel) > 300);
    let [x, y] = start.middle(steel);
    desk.xdotool(&format!("mousemove {x} {y} mousedown 1 mousemove {} {y}", x - 4));
    // By then its script would have it in the entrance.
    window.until(|row| row.step == 80);
    assert!(start.count(yellow) == 0 && window.rows.iter().all(|row| row.contacts == 0));
    desk.xdotool(&format!("mousemove {} {y}", x + 140));
    window.until(|row| row.contacts > 40);
    desk.xdotool("mouseup 1 key space");
    window.shows("contacts", |own| own.count(yellow) > 20);
}

#[test]
fn every_view_shows_something_of_its_own() {
    let Some(desk) = Desk::new() else { return };
    // The cubes meet in the second step.
    let Some(mut window) = desk.open("cubes --show glass") else { return };
    desk.xdotool("key n");
    window.until(|row| row.step == 1);
    let is_overlap = |own: &Picture| own.count(yellow) > 20;
    desk.xdotool("key g 5");
    let mut seen = vec![window.shows("contacts", is_overlap)];
    for keys in ["5", "2", "3", "4", "1 6", "6 7", "7 8", "8 e", "e g", "g x"] {
        desk.xdotool(&format!("key {keys}"));
        let is_new = |own: &Picture| seen.iter().all(|other| own.distance(other) > 100);
        let picture = window.shows(keys, |own| is_new(own) && !is_overlap(own));
        seen.push(picture);
    }
    drop(window);

    // A fine surface of the user's own: one triangle, which is all that shows of its block.
    let skin = "v -1.4 -0.4 0\nv -0.6 -0.4 0\nv -1 0.7 0\nf 1 2 3\n";
    fs::write(desk.folder.path().join("skin.obj"), skin).unwrap();
    let [high, low] = [0, 60].map(|steps| {
        let flags = format!("--style fine --steps {steps} --screenshot own.png");
        let outcome = finish(&mut desk.studio(&format!("--as skinned left.mesh skin.obj {flags}")));
        assert_eq!(outcome.status, 0, "{outcome:?}");
        Picture::read(&desk.folder, "own.png")
    });
    assert!((2000..12_000).contains(&low.count(coral)), "{}", low.count(coral));
    assert!(low.middle(coral)[1] > high.middle(coral)[1] + 10);
}

#[test]
fn a_missing_adapter_gives_a_message() {
    let Some(desk) = Desk::new() else { return };
    let mut command = desk.studio("cubes --steps 0 --screenshot never.png");
    let outcome = finish(command.env("VK_ICD_FILENAMES", "/nonexistent"));
    assert!(outcome.status == 2 && outcome.err.contains("no graphics adapter"), "{outcome:?}");
}
