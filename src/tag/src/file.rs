//! A tagger's model file.

use bestpath_store::{Container, Writer};
use bestpath_support::{Result, corrupt};

use crate::dictionary::Dictionary;
use crate::perceptron::Perceptron;
use crate::spelling::Variants;
use crate::table::Table;
use crate::tagger::Tagger;
use crate::transitions::Transitions;
use crate::{MAX_TAGS, Tag};

const KIND: &str = "tagger";

impl Tagger {
    /// The bytes of its model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        // The first release refuses this name, and would misread such a model under the old one.
        let is_newer =
            |perceptron: &Perceptron| self.dictionary.is_tuned() || !perceptron.is_first_edition;
        let model = if self.perceptron.as_ref().is_some_and(is_newer) {
            "perceptron-2"
        } else {
            self.model()
        };
        let mut writer = Writer::new(KIND);
        writer
            .text("model", model)
            .text("tags", &self.tags.join("\n"))
            .array("state_tags", &self.state_tags)
            .scalar("chinese", u8::from(self.chinese));
        self.variants.0.write(&mut writer, "variants");
        self.dictionary.write(&mut writer);
        self.transitions.write(&mut writer);
        if let Some(perceptron) = &self.perceptron {
            perceptron.write(&mut writer);
        }
        writer.finish()
    }

    /// Opens a model file, and checks its arrays against one another.
    pub fn read(container: &Container) -> Result<Self> {
        container.expect_kind(KIND)?;
        let names = container.text("tags")?.split('\n');
        let tags: Vec<_> = names.take(MAX_TAGS + 1).map(str::to_owned).collect();
        let state_tags = container.array::<Tag>("state_tags")?.to_vec();
        let is_tag = |&tag: &Tag| usize::from(tag) < tags.len();
        if tags.len() > MAX_TAGS
            || state_tags.len() > Tag::MAX.into()
            || !state_tags.iter().all(is_tag)
        {
            return Err(corrupt!("the tagger's tags are inconsistent"));
        }
        let perceptron = match container.text("model")? {
            "hmm" => None,
            "perceptron" | "perceptron-2" if state_tags.len() == tags.len() => {
                Some(Perceptron::read(container, &tags)?)
            }
            other => {
                return Err(corrupt!("the tagger is no model that this release knows: {other:?}"));
            }
        };
        Ok(Self {
            chinese: container.scalar::<u8>("chinese")? != 0,
            variants: Variants(Table::read(container, "variants")?),
            dictionary: Dictionary::read(container, state_tags.len())?,
            transitions: Transitions::read(container, state_tags.len())?,
            perceptron,
            tags,
            state_tags,
        })
    }
}
