//! The command that writes a generated file, where its path gives that away.

/// Part of a path, and the command.
const GENERATORS: &[(&str, &str)] = &[
    ("/.next/", "next typegen"),
    ("/next-env.", "next typegen"),
    ("/.svelte-kit/", "svelte-kit sync"),
    ("/.nuxt/", "nuxt prepare"),
    ("/.astro/", "astro sync"),
    ("/.react-router/", "react-router typegen"),
    ("/routeTree.gen.", "tsr generate"),
    ("/.wxt/", "wxt prepare"),
    ("/.prisma/", "prisma generate"),
    ("/generated/prisma/", "prisma generate"),
    ("/convex/_generated/", "convex codegen"),
];

pub fn generator_of(file: &str) -> Option<&'static str> {
    GENERATORS.iter().find(|(part, _)| file.contains(part)).map(|(_, command)| *command)
}
