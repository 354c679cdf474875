//! Starts the browsers that are really installed.

use statewalk_web::probe_browsers;

#[test]
fn each_kind_of_browser_tells_its_version_and_chromium_comes_first() {
    let probes = probe_browsers(false).unwrap();
    let versions = probes.iter().filter_map(|probe| probe.result.as_ref().ok()?.split_once(' '));
    let numbered = versions.filter(|(_, version)| version.parse::<u32>().is_ok());
    let mut names = Vec::from_iter(numbered.map(|(name, _)| name));
    names.dedup();
    assert_eq!(names, ["Chromium", "Firefox"], "{probes:?}");
}
