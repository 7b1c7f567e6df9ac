//! Tests of the library. They share one binary, since linking tract is slow.

mod allocation;
mod capacities;
mod cases;
mod countries;
mod damage;
mod embedding;
mod fast_paths;
mod gazetteer;
mod languages;
mod local;
mod resolver;
mod support;
mod tagger;
mod wiring;
