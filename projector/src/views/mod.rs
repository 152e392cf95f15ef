//! A file per view.

mod app_user;
mod audit;
mod catalogue;
mod file_object;
mod tenants;

use wardrobe_views::View;

use crate::projection::Definition;

/// How many events the views of rare changes gather before writing.
const FEW: usize = 2000;

pub(crate) fn definition(view: View) -> &'static Definition {
    match view {
        View::Tenants => &tenants::DEFINITION,
        View::Catalogue => &catalogue::DEFINITION,
        View::FileObject => &file_object::DEFINITION,
        View::AppUser => &app_user::DEFINITION,
        View::Audit => &audit::DEFINITION,
    }
}
