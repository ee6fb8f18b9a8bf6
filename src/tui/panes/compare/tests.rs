use crate::tui::testing::Explorer;

#[test]
fn one_model_gets_an_invitation() {
    Explorer::on(&["sample:tiny"]).run("compare cat").shows("Comparing takes two or more models");
}
