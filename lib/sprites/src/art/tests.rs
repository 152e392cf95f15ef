#[test]
fn everything_is_drawn() {
    assert_eq!(super::drawings().len(), 34);
}
