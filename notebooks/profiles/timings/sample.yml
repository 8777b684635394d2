# Each chapter under the `sample` profile: its seconds from an empty cache, and the chapters whose
# cached work it uses. A free lane takes the first chapter that waits for no other.

02_anchors: {seconds: 88}
08_metrics: {seconds: 69}
10_paraphrases: {seconds: 60}
06_languages: {seconds: 128, after: [02_anchors]}
03_senses: {seconds: 15, after: [02_anchors]}
05_mapping: {seconds: 22, after: [02_anchors, 03_senses]}
14_sweeps: {seconds: 91, after: [05_mapping]}
07_controls: {seconds: 91, after: [06_languages]}
15_links: {seconds: 51, after: [02_anchors]}
09_comparing: {seconds: 39, after: [08_metrics]}
11_form_and_meaning: {seconds: 36, after: [02_anchors, 10_paraphrases]}
12_your_corpus: {seconds: 26, after: [06_languages]}
16_references: {seconds: 21, after: [10_paraphrases]}
13_your_model: {seconds: 19, after: [08_metrics]}
04_geometry: {seconds: 15, after: [02_anchors]}
01_alignment: {seconds: 11}
