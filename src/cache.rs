//! Values worked out from part of a document, kept until that part changes.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::xml::{Node, NodeId, Version};

/// One value of each type for each node. Clones of a document can share it, since a node and its
/// version always mean the same content.
#[derive(Default)]
pub struct Cache(RefCell<FxHashMap<(TypeId, NodeId), Kept>>);

type Kept = (Version, Rc<dyn Any>);

impl Cache {
    /// `compute` may read only `node` and what is in it.
    pub fn get<T: 'static>(&self, node: Node, compute: impl FnOnce() -> T) -> Rc<T> {
        self.get_at(node.id(), node.version(), compute)
    }

    /// Says that what was worked out at `from` is still true at `to`, and returns it.
    pub fn renew<T: 'static>(&self, node: NodeId, from: Version, to: Version) -> Option<Rc<T>> {
        let mut all = self.0.borrow_mut();
        let (at, value) = all
            .get_mut(&(TypeId::of::<T>(), node))
            .filter(|(at, _)| *at == from)?;
        *at = to;
        value.clone().downcast().ok()
    }

    /// For a value that reads several nodes: `version` is the latest of theirs.
    pub fn get_at<T: 'static>(
        &self,
        node: NodeId,
        version: Version,
        compute: impl FnOnce() -> T,
    ) -> Rc<T> {
        let key = (TypeId::of::<T>(), node);
        let kept = self
            .0
            .borrow()
            .get(&key)
            .filter(|(at, _)| *at == version)
            .and_then(|(_, value)| value.clone().downcast().ok());
        kept.unwrap_or_else(|| {
            let value = Rc::new(compute());
            self.0.borrow_mut().insert(key, (version, value.clone()));
            value
        })
    }
}
