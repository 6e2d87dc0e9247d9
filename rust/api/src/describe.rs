//! A rule set as hosts show it.

use serde_json::{Value, json};

use crate::Game;
use crate::engine::with_engine;

impl Game {
    pub(crate) fn describe(&self) -> Value {
        let (file, catalogue) = (&self.file, self.catalogue());
        let numbered = file.numbered(|_| true);
        let mut places = Vec::from_iter(numbered.iter().map(pawdoku_core::play::place_kind));
        places.dedup();
        let (labels, sentences, techniques, lessons, mut layers) =
            with_engine!(self.engine, |core, set| {
                let rules = &set.usual();
                let wording = core::wording::Wording { rules, catalogue };
                let labels: Vec<_> =
                    (0..file.pieces.len()).map(|piece| wording.label(piece)).collect();
                let techniques = Vec::from_iter(rules.techniques().iter().map(|one| one.name()));
                let lessons = techniques.iter().chain(&["empty"]).map(|&name| {
                    let [title, text] = wording.lesson(name);
                    (name, json!({"title": title, "text": text}))
                });
                let lessons: Value = lessons.collect();
                (labels, wording.sentences(), techniques, lessons, set.layers())
            });
        layers.extend(file.has_entries().then_some("entries"));
        let piece = |piece: usize| {
            let own = file.rules.iter().filter(|rule| rule.each.contains(piece));
            let rays = own.flat_map(|rule| &rule.main.reaches).filter(|reach| reach.is_ray());
            let name = &file.pieces[piece];
            let mut piece_json = json!({
                "name": name.name,
                "symbol": char::from(name.symbol),
                "label": labels[piece],
                "icon": name.icon,
                "looks": rays.map(|ray| ray.name()).collect::<Value>(),
                "numbered": numbered.contains(piece),
            });
            if file.cast.entities().contains(&piece) {
                piece_json["quota"] = json!(file.quota(piece, file.layout.side));
            } else if file.cast.marks().contains(&piece) {
                piece_json["shape"] = json!(file.pieces[piece].shape);
            }
            piece_json
        };
        json!({
            "name": file.name,
            "title": catalogue.text(file.title()),
            "side": file.layout.side,
            "box": file.layout.box_shape(),
            "regions": file.layout.regions.name(),
            "per_unit": file.layout.per_unit.to_json(&file.pieces),
            "diagonals": file.layout.has_diagonals,
            "groups": file.layout.groups,
            "entities": file.cast.entities().map(piece).collect::<Value>(),
            "clues": file.cast.clues().map(piece).collect::<Value>(),
            "terrain": file.cast.terrain().map(piece).collect::<Value>(),
            "marks": file.cast.marks().map(piece).collect::<Value>(),
            "numbered": places,
            "layers": layers,
            "sentences": sentences,
            "language": catalogue.language(),
            "untranslated": catalogue.untranslated(file).collect::<Value>(),
            "techniques": techniques,
            "lessons": lessons,
            "fingerprint": file.roles.fingerprint(),
            "pack_format": file.pack_format(),
            "rules": file.to_json(),
            "source": self.source,
        })
    }
}
