//! The 8-wide bounding volume tree under meshes, compounds and `Bvh`.
