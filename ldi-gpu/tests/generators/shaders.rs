//! The shaders, translated as wgpu does for Metal and Direct3D 12. No compiler of those is run.

use std::fs;
use std::path::Path;

use naga::back::{hlsl, msl, pipeline_constants};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, ShaderStage};

/// Calls `translate` for each entry point in `src`, with a module that needs no optional feature.
fn for_each_entry_point(translate: impl Fn(&Module, &ModuleInfo, (ShaderStage, String))) {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (common, mut count) = (fs::read_to_string(sources.join("common.wgsl")).unwrap(), 0);
    let paths = fs::read_dir(sources).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|ending| ending == "wgsl")) {
        if path.ends_with("common.wgsl") {
            continue;
        }
        let source = common.clone() + &fs::read_to_string(path).unwrap();
        let module = naga::front::wgsl::parse_str(&source).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
        let info = info.unwrap();
        for entry in &module.entry_points {
            let only = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                pipeline_constants::process_overrides(&module, &info, only, &Default::default())
                    .unwrap();
            translate(&module, &info, (entry.stage, entry.name.clone()));
            count += 1;
        }
    }
    assert_eq!(count, 10);
}

#[test]
fn every_entry_point_translates_to_msl() {
    let checked = BoundsCheckPolicy::Restrict;
    let options = msl::Options {
        // The first with invariant positions, in macOS 10.14 and iOS 12.
        lang_version: (2, 1),
        bounds_check_policies: BoundsCheckPolicies {
            index: checked,
            buffer: checked,
            image_load: checked,
            ..Default::default()
        },
        ..Default::default()
    };
    for_each_entry_point(|module, info, entry| {
        let pipeline = msl::PipelineOptions { entry_point: Some(entry), ..Default::default() };
        let (source, written) = msl::write_string(module, info, &options, &pipeline).unwrap();
        let name = written.entry_point_names[0].as_ref().unwrap();
        assert!(source.contains(&format!(" {name}(")), "{name} is not in {source}");
    });
}

#[test]
fn every_entry_point_translates_to_hlsl() {
    // That of FXC, the compiler that comes with Windows.
    let options = hlsl::Options { shader_model: hlsl::ShaderModel::V5_1, ..Default::default() };
    for_each_entry_point(|module, info, entry| {
        let (pipeline, mut source) =
            (hlsl::PipelineOptions { entry_point: Some(entry) }, String::new());
        let written = hlsl::Writer::new(&mut source, &options, &pipeline).write(module, info, None);
        let name = written.unwrap().entry_point_names.remove(0).unwrap();
        assert!(source.contains(&format!(" {name}(")), "{name} is not in {source}");
    });
}
