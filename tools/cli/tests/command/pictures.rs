//! `--out FILE.png`.

use std::fs;
use std::io::Cursor;

use crate::Folder;

/// How many pixels have each kind of colour.
#[derive(Debug)]
struct Colours {
    red: usize,
    orange: usize,
    blue: usize,
    green: usize,
    not_white: usize,
}

fn draw(folder: &Folder, line: &str) -> Colours {
    let run = folder.run(&format!("{line} --out picture.png"));
    assert_eq!(run.status, 0, "{line}: {}", run.err);
    let file = Cursor::new(fs::read(folder.path("picture.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    assert!(frame.width >= 512 && frame.height >= 360 && frame.color_type == png::ColorType::Rgb);
    let count = |is: fn([i32; 3]) -> bool| {
        bytes.as_chunks().0.iter().filter(|pixel| is(pixel.map(i32::from))).count()
    };
    Colours {
        red: count(|[r, g, b]| r > 200 && g < 60 && b < 90),
        orange: count(|[r, g, b]| r > 180 && g > 120 && b < 60),
        blue: count(|[r, g, b]| b > g + 10 && g > r + 10),
        green: count(|[r, g, b]| g > r + 10 && g > b + 10),
        not_white: count(|pixel| pixel != [255; 3]),
    }
}

#[test]
fn a_buried_contact_shows() {
    let colours = draw(&Folder::new(), "contacts tet.mesh dust.obj");
    assert!(colours.red > 100 && colours.blue > 10_000 && colours.green > 10, "{colours:?}");
}

#[test]
fn the_shallower_of_two_contacts_is_orange() {
    let folder = Folder::new();
    folder.write("two.obj", "v .2 .2 .2\nv .6 .1 .001\n");
    let [with, without] = ["nearest", "none"]
        .map(|depth| draw(&folder, &format!("contacts tet.mesh two.obj --depth {depth}")));
    assert!(with.orange > 50 && with.red > 50 && without.orange == 0, "{with:?}, {without:?}");
}

#[test]
fn only_collisions_are_vivid() {
    let folder = Folder::new();
    for other in ["blade.obj", "thread.obj"] {
        let hit = draw(&folder, &format!("intersect floor.obj {other}"));
        assert!(hit.red > 100 && hit.orange > 10_000, "{hit:?}");
        let apart = draw(&folder, &format!("intersect floor.obj {other} --offset 1:0,0,-1"));
        assert!(apart.red + apart.orange == 0 && apart.blue.min(apart.green) > 500, "{apart:?}");
    }
}

#[test]
fn a_collision_smaller_than_a_pixel_is_shown_close_up() {
    let folder = Folder::new();
    folder.write("ground.obj", "v -1e6 -1e6 0\nv 1e6 -1e6 0\nv 0 1e6 0\nf 1 2 3\n");
    let colours = draw(&folder, "intersect floor.obj blade.obj ground.obj --offset 2:0,0,-2");
    assert!(colours.red > 200 && colours.orange > 1000, "{colours:?}");
}

#[test]
fn the_scale_of_a_scene_does_not_matter() {
    let folder = Folder::new();
    let orange = [1.0, 1e-80, 1e29].map(|s| {
        let q = s / 4.0;
        let vertices = format!("v 0 0 0\nv {s} 0 0\nv 0 {s} 0\nv {q} {q} -{s}\nv {q} {q} {s}\n");
        folder.write("scaled.obj", &(vertices + "f 1 2 3\nf 1 4 5\n"));
        draw(&folder, "intersect scaled.obj").orange
    });
    assert!(orange.iter().all(|&n| n > 10_000 && n.abs_diff(orange[0]) < 100), "{orange:?}");
}

#[test]
fn flat_collapsed_and_empty_scenes_are_drawn() {
    let folder = Folder::new();
    folder.write("point.obj", "v 1 1 1\nf 1 1 1\n");
    folder.write("speck.obj", "v 1e30 1e-300 1\n");
    for line in ["floor.obj floor.obj", "point.obj point.obj", "fold.obj speck.obj"] {
        assert!(draw(&folder, &format!("intersect {line}")).red > 100, "{line}");
    }
    assert!(draw(&folder, "info speck.obj").blue > 10);
    // A tet listed twice is drawn as one.
    folder.write("twice.node", "4 3\n0 0 0 0\n1 1 0 0\n2 0 1 0\n3 0 0 1\n");
    folder.write("twice.ele", "2 4\n0 0 1 2 3\n1 0 1 2 3\n");
    let twice = draw(&folder, "contacts twice.node").not_white;
    assert!(twice > 0 && twice == draw(&folder, "contacts tet.mesh").not_white);
}

#[test]
fn an_overlap_is_drawn_as_a_red_solid() {
    let folder = Folder::new();
    let [overlapping, apart] = [0.2, 2.0].map(|x| {
        draw(&folder, &format!("volume tet.mesh tet.mesh --offset 1:{x},0,0 --resolution 32"))
    });
    assert!(overlapping.red > 2000 && apart.red == 0, "{overlapping:?}, {apart:?}");
}
