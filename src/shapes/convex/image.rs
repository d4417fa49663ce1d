//! A core that is another convex shape, stretched and then placed. What a linear map keeps, such as faces, rays and
//! volumes, is worked out on that shape.

use super::{ConvexProxy, Core};
use crate::math::{Stretch, Transform, Wide};

pub(crate) struct Image<'a, W: Wide> {
    pub source: ConvexProxy<'a, W>,
    pub stretch: Stretch<W>,
    pub transform: Transform<W>,
}

impl<'a, W: Wide> Core<'a, W> {
    #[inline(never)]
    pub fn as_image(&self) -> Option<Image<'a, W>> {
        let Self::Custom(shape, transform) = *self else { return None };
        let (source, stretch) = shape.unstretched()?;
        (transform.scale > 0.0).then_some(Image { source, stretch, transform })
    }

    /// Whether it has no edge or face that is known, so that it touches at one point.
    #[inline(always)]
    pub fn is_featureless(&self) -> bool {
        match self {
            Self::Point(_) => true,
            Self::Custom(..) => !self.is_image_with_features(),
            _ => false,
        }
    }

    #[inline(never)]
    fn is_image_with_features(&self) -> bool {
        self.as_image().is_some_and(|image| !image.source.core.is_featureless())
    }
}

impl<W: Wide> Image<'_, W> {
    #[inline(never)]
    pub fn point(&self, local: W) -> W {
        self.transform.point(self.stretch.point(local))
    }

    pub fn vector(&self, local: W) -> W {
        self.transform.vector(self.stretch.point(local))
    }

    /// It has any length.
    pub fn normal(&self, local: W) -> W {
        self.transform.rotation.apply(self.stretch.normal(local))
    }

    /// It has unit length.
    #[inline(never)]
    pub fn local_normal(&self, world: W) -> W {
        let local = self.stretch.local_normal(self.transform.rotation.inverse_apply(world));
        local.normalized().unwrap_or(W::AXES[0])
    }
}
