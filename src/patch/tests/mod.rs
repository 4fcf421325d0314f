mod examples;
mod properties;
mod support;
