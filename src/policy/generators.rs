//! The command that writes a generated file, where its path or an error gives that away.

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

/// Part of an error's message that names a generated type or module, and the command.
const GENERATED_NAMES: &[(&str, &str)] = &[
    ("'AppRoutes'", "next typegen"),
    ("'LayoutRoutes'", "next typegen"),
    ("'AppRouteHandlerRoutes'", "next typegen"),
    ("'RouteImpl<", "next typegen"),
    ("name 'PageProps'", "next typegen"),
    ("name 'LayoutProps'", "next typegen"),
    ("name 'RouteContext'", "next typegen"),
    ("/$types'", "svelte-kit sync"),
    ("'./+types/", "react-router typegen"),
    ("'astro:content'", "astro sync"),
    ("FileRoutesByPath", "tsr generate"),
    ("'PrismaClient<", "prisma generate"),
];

/// For an error in the user's own code, which may only come from generated types that are stale or absent.
pub fn generator_behind(message: &str) -> Option<&'static str> {
    GENERATED_NAMES.iter().find(|(part, _)| message.contains(part)).map(|(_, command)| *command)
}
