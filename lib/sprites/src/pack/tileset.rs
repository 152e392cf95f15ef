//! A page as a tileset in Tiled's JSON format.

use serde_json::{Value, json};
use wardrobe_avatar::{Direction, layout::FRAME};

use super::page::{Action, FRAME_MILLISECONDS, Page};

/// In each row of a sheet, the first tile walks and the second stands. Both carry their animation's name.
pub(super) fn describe(page: &Page) -> Value {
    let (width, height) = page.size();
    let columns = width / FRAME;
    let mut tiles = Vec::new();
    for (sprite, place) in page.sprites() {
        for direction in Direction::ALL {
            let id = |column: u32| {
                let frame = place.frame(direction, column);
                frame.y / FRAME * columns + frame.x / FRAME
            };
            for action in Action::ALL {
                let name =
                    json!({"name": "name", "type": "string", "value": action.animation(sprite, direction)});
                let mut tile = json!({"id": id(action.columns()[0]), "properties": [name]});
                if action == Action::Walk {
                    let step = |&column| json!({"tileid": id(column), "duration": FRAME_MILLISECONDS});
                    tile["animation"] = action.columns().iter().map(step).collect();
                }
                tiles.push(tile);
            }
        }
    }
    tiles.sort_by_key(|tile| tile["id"].as_u64());
    json!({
        "type": "tileset",
        "version": "1.8",
        "name": page.files.image.trim_end_matches(".png"),
        "image": page.files.image,
        "imagewidth": width,
        "imageheight": height,
        "tilewidth": FRAME,
        "tileheight": FRAME,
        "columns": columns,
        "tilecount": columns * (height / FRAME),
        "margin": 0,
        "spacing": 0,
        "objectalignment": "bottom",
        "tiles": tiles,
    })
}
