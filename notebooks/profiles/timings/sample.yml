# Each chapter under the `sample` profile, in a run from an empty cache: its processor seconds on
# one core of a Zen 3, less the imports that a forked kernel is spared, and the chapters whose
# cached work it uses. A free lane takes the first chapter that waits for no other.

02_anchors: {seconds: 112}
08_metrics: {seconds: 83}
10_paraphrases: {seconds: 72}
06_languages: {seconds: 121, after: [02_anchors]}
03_senses: {seconds: 7, after: [02_anchors]}
05_mapping: {seconds: 10, after: [02_anchors, 03_senses]}
14_sweeps: {seconds: 68, after: [05_mapping]}
07_controls: {seconds: 55, after: [06_languages]}
15_links: {seconds: 46, after: [02_anchors]}
09_comparing: {seconds: 40, after: [08_metrics]}
11_form_and_meaning: {seconds: 36, after: [02_anchors, 10_paraphrases]}
12_your_corpus: {seconds: 19, after: [06_languages]}
18_transfer: {seconds: 40, after: [06_languages]}
17_sentences: {seconds: 35}
01_alignment: {seconds: 14}
13_your_model: {seconds: 12, after: [08_metrics]}
16_references: {seconds: 11, after: [10_paraphrases]}
04_geometry: {seconds: 8, after: [02_anchors]}
19_validity: {seconds: 6}
