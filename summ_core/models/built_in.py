"""The entries of our own mechanisms: each one's card, switch and settings.

A mechanism's code is in the file of its name in `mechanisms/`. The entries stand apart from it so
that listing models and reading a config never wait for torch.
"""

from summ_core.models.mechanism import Mechanism

BUILT_IN = (
    Mechanism(
        "pointer",
        group="Copying",
        paper="See et al. 2017; survey §2.3.4",
        problem="A fixed vocabulary lacks most names. The pointer-generator mixes it with "
        "attention, so that any word of the text can be copied.",
        equation=r"P(w) = p_{gen} P_{vocab}(w) + (1 - p_{gen}) \sum_{j: x_j = w} \alpha_{t,j}",
        model="s2s-att-pointer",
        baseline="s2s-att",
        switch={"head": "pointer-generator"},
        rank=1,
    ),
    Mechanism(
        "pointer_softmax",
        title="pointer softmax",
        group="Copying",
        paper="Gulcehre et al. 2016; survey §2.3.1",
        problem="Words outside the vocabulary must come from the text. Generating and pointing "
        "are separate actions, and the switch is taught to point only at such words.",
        equation=r"P = p_{gen} P_{vocab} \oplus (1 - p_{gen})\, \alpha_t, \quad p_{gen} = "
        r"\sigma(W_z z_t + W_s s_t + b)",
        model="pointer-softmax",
        baseline="s2s-att-pointer",
        switch={"head": "pointer-softmax"},
        rank=2,
    ),
    Mechanism(
        "switch_pointer",
        title="switching pointer",
        group="Copying",
        paper="Nallapati et al. 2016; survey §2.3.2",
        problem="The same need, met by a hard switch: each word is either generated, or is the "
        "most attended word of the text.",
        equation=r"y_t = x_{\arg\max_j \alpha_{t,j}} \text{ if } \sigma(W_z z_t + W_s s_t + W_E "
        r"E_{y_{t-1}} + b) < \tfrac12",
        model="switch-pointer",
        baseline="s2s-att-pointer",
        switch={"head": "switch-pointer"},
        rank=3,
    ),
    Mechanism(
        "copynet",
        title="CopyNet",
        group="Copying",
        paper="Gu et al. 2016; survey §2.3.3",
        problem="A switch is one more thing to learn. CopyNet has none: the vocabulary's words "
        "and the text's compete in one softmax.",
        equation=r"P(w) \propto \exp \psi_t(w) + \sum_{j: x_j = w} \exp e_{t,j}",
        baseline="s2s-att-pointer",
        switch={"head": "copynet"},
        rank=4,
    ),
    Mechanism(
        "temporal",
        title="temporal attention",
        group="Repetition",
        paper="Paulus et al. 2017; survey §2.4.1",
        problem="Attention forgets where it has been, so summaries repeat. Each position's score "
        "is divided by the scores that it has had.",
        equation=r"\alpha_{t,j} \propto \frac{\exp e_{t,j}}{\sum_{t'<t} \exp e_{t',j}}",
        model="G11000",
        baseline="G10000",
        rank=5,
    ),
    Mechanism(
        "intra_decoder",
        title="intra-decoder attention",
        group="Repetition",
        paper="Paulus et al. 2017; survey §2.4.2",
        problem="One state cannot hold all that has been said. The decoder also attends to its "
        "own earlier states.",
        equation=r"z^{dec}_t = \sum_{t'<t} \alpha^{dec}_{t,t'} s_{t'}, \quad \alpha^{dec}_t = "
        r"\operatorname{softmax}_{t'<t} \operatorname{score}(s_t, s_{t'})",
        model="C10100",
        baseline="C10000",
        rank=6,
    ),
    Mechanism(
        "coverage",
        group="Repetition",
        paper="See et al. 2017; survey §2.4.3",
        problem="Attention returns to the same words. Each score reads the attention that its "
        "word has had, and a loss charges for looking again.",
        equation=r"c_t = \sum_{t'<t} \alpha_{t'}, \quad L_t = \sum_j \min(\alpha_{t,j}, c_{t,j})",
        model="C10001",
        baseline="C10000",
        rank=7,
    ),
    Mechanism(
        "distraction",
        group="Repetition",
        paper="Chen et al. 2016; survey §2.4.4",
        problem="Other words can still say the same thing. What earlier contexts held is "
        "subtracted from the new one.",
        equation=r"\tilde z_t = \tanh\Big( v_1 \odot z_t - v_2 \odot \sum_{t'<t} z_{t'} \Big)",
        rank=8,
    ),
    Mechanism(
        "gate",
        title="selective gate",
        group="Encoders and decoders",
        paper="Zhou et al. 2017; survey §2.5.1",
        problem="An encoder keeps everything, but a summary leaves most of it out. A gate that "
        "sees the whole text filters each word's state.",
        equation=r"\tilde h_j = h_j \odot g_j, \quad g_j = \sigma(W_h h_j + W_{text} h_{text} + b)",
        model="seass",
        baseline="s2s-att",
        rank=9,
    ),
    Mechanism(
        "read_again",
        title="read-again encoding",
        group="Encoders and decoders",
        paper="Zeng et al. 2016; survey §2.5.2",
        problem="What matters in a word is clear only once the text is known. The encoder reads "
        "twice, the second time knowing the whole.",
        equation=r"h^{(2)}_j = \operatorname{RNN}(h^{(2)}_{j-1},\; E_{x_j} \oplus h^{(1)}_j "
        r"\oplus h^{(1)}_{text})",
        model="read-again",
        baseline="s2s-att",
        needs={"chunk_attention": None},
        rank=10,
    ),
    Mechanism(
        "weight_sharing",
        title="weight sharing",
        group="Encoders and decoders",
        paper="Paulus et al. 2017; survey §2.6.1",
        problem="The output layer is large, and learns again what the embeddings know. It is made "
        "from them instead.",
        equation=r"W_{out} = \tanh(E W_{proj})",
        model="C10110",
        baseline="C10100",
        rank=11,
    ),
    Mechanism(
        "drgd",
        title="latent decoder (DRGD)",
        group="Encoders and decoders",
        paper="Li et al. 2017; survey §2.6.2",
        problem="Summaries follow a few patterns that a deterministic decoder may miss. A second "
        "layer and a Gaussian variable at each step stand for them.",
        equation=r"\xi_t = \mu_t + \eta_t \odot \epsilon, \quad \tilde s_t = \tanh(W_\xi \xi_t + "
        r"W_s s^{(2)}_t + b)",
        baseline="s2s-att",
        settings={"posterior": False},
        mends={"posterior": True},
        key="latent",
        rank=12,
    ),
    Mechanism(
        "hierarchical",
        title="hierarchical attention",
        group="Long documents",
        paper="Nallapati et al. 2016; survey §2.7.1",
        problem="In a long text, a word that fits can sit in a sentence that does not matter. Its "
        "attention is scaled by its sentence's.",
        equation=r"\alpha_{t,j} \propto \alpha^{sent}_{t,i(j)} \, \alpha^{word}_{t,j}",
        baseline="C10001-640",
        modifies="C10001",
        switch={"chunk_attention": "hierarchical"},
        key="chunks",
        rank=13,
    ),
    Mechanism(
        "discourse",
        title="discourse-aware attention",
        group="Long documents",
        paper="Cohan et al. 2018; survey §2.7.2",
        problem="The same aim, but the sentence's attention scales its words' scores before the "
        "softmax.",
        equation=r"\alpha_{t,j} \propto \exp(\alpha^{sent}_{t,i(j)} \, e_{t,j})",
        baseline="C10001-640",
        modifies="C10001",
        switch={"chunk_attention": "discourse"},
        key="chunks",
        rank=14,
    ),
    Mechanism(
        "coarse_to_fine",
        title="coarse-to-fine attention",
        group="Long documents",
        paper="Ling and Rush 2017; survey §2.7.3",
        problem="Attending to every word at every step is wasteful. The decoder picks one "
        "sentence, a choice that it learns by REINFORCE, and attends within it.",
        equation=r"i \sim \alpha^{sent}_t, \quad z_t = \sum_{j \in i} \alpha_{t,j} h_j",
        model="coarse-to-fine",
        baseline="C10001-640",
        modifies="C10001",
        switch={"chunk_attention": "coarse-to-fine"},
        settings={"steered_choice": False},
        mends={"steered_choice": True},
        key="chunks",
        rank=15,
    ),
    Mechanism(
        "agents",
        title="communicating agents",
        group="Long documents",
        paper="Celikyilmaz et al. 2018; survey Table 2",
        problem="One encoder loses track of a long text. Three each read a part, tell each other "
        "what they found, and read again; the decoder attends to an agent, and within it.",
        equation=r"h'_j = \operatorname{RNN}\big(W_1 \tanh(W_2 h_j + W_3 h_{others})\big), \quad "
        r"z_t = \sum_{\text{agent}} \alpha^{agent}_t z^{agent}_t",
        model="communicating-agents",
        baseline="C10011",
        switch={"chunk_attention": "agents"},
        rank=16,
    ),
    Mechanism(
        "graph",
        title="graph attention",
        group="Long documents",
        paper="Tan et al. 2017; survey §2.7.4",
        problem="Attention judges each sentence alone. PageRank judges it by its likeness to the "
        "others, and those whose rank has risen are attended.",
        equation=r"f_t = (1 - \delta)(I - \delta G D^{-1})^{-1} \chi, \quad \alpha^{sent}_{t,i} "
        r"\propto \max(f_{t,i} - f_{t-1,i}, 0)",
        baseline="C10001-640",
        modifies="C10001",
        switch={"chunk_attention": "graph"},
        settings={"held_topic": False},
        mends={"held_topic": True},
        key="chunks",
        rank=16,
    ),
    Mechanism(
        "extractor",
        title="sentence extractor",
        group="Extraction and abstraction",
        paper="Hsu et al. 2018; survey §2.8.1",
        problem="Extractive models choose content better. One scores the sentences, its scores "
        "scale the attention, and a loss keeps the two consistent.",
        equation=r"\alpha_{t,j} \propto q_{i(j)} \alpha^{word}_{t,j}, \quad L_t = -\log "
        r"\frac{1}{k} \sum_{j \in \text{top } k} q_{i(j)} \alpha^{word}_{t,j}",
        model="extractor-pointer",
        rank=17,
    ),
    Mechanism(
        "keywords",
        title="keyword guide (KIGN)",
        group="Extraction and abstraction",
        paper="Li et al. 2018; survey §2.8.2",
        problem="Nothing tells the decoder what the text is about. TextRank's keywords are read "
        "into a vector that guides attention and the switch.",
        equation=r"e_{t,j} = v^\top \tanh(W_h h_j + W_s s_t + W_{key} h_{key})",
        model="kign",
        needs={"attention": "concat"},
        rank=18,
    ),
    Mechanism(
        "rewrite",
        title="sentence rewriting",
        group="Extraction and abstraction",
        paper="Chen and Bansal 2018; survey §2.8.3",
        problem="Choosing and wording are two jobs. An extractor, trained by actor-critic, picks "
        "sentences, and an abstractor rewrites each alone.",
        equation=r"Y_m = \operatorname{rewrite}(X_{i_m}), \quad R_m = \text{ROUGE-L}(Y_m, "
        r"Y^{ref}_m)",
        needs={"head": "pointer-generator", "features": ()},
        allows=("pointer", "coverage", "weight_sharing"),
        own_strategy="actor-critic",
        rank=19,
    ),
    Mechanism(
        "bottom_up",
        title="Bottom-Up",
        group="Extraction and abstraction",
        paper="Gehrmann et al. 2018; survey Table 2",
        problem="A pointer copies whole sentences where a phrase would do. A selector first tags "
        "the words that are worth copying, and the pointer may copy no others.",
        equation=r"P(w) \propto p_{gen} P_{vocab}(w) + 2 (1 - p_{gen}) \sum_{j: x_j = w,\; q_j > "
        r"\text{threshold}} \alpha_{t,j}",
        model="bottom-up",
        baseline="C10011",
        switch={"head": "bottom-up"},
        rank=20,
    ),
    Mechanism(
        "summarunner",
        title="SummaRuNNer",
        group="Extraction and abstraction",
        paper="Nallapati et al. 2017; not in the survey",
        problem="A summary need not be written at all. Each sentence in turn is scored for its "
        "content, its likeness to the text, its novelty and its place, and the best three are "
        "kept.",
        equation=r"q_i = \sigma\big(W_1 h_i + h_i^\top W_2 h_{text} - h_i^\top W_3 \tanh "
        r"\textstyle\sum_{i'<i} q_{i'} h_{i'} + b_i\big)",
        baseline="lead-3",
        switch={"architecture": "summarunner"},
        needs={"pointer": True},
        rank=21,
        only_extracts=True,
    ),
    Mechanism(
        "deliberation",
        title="deliberation network",
        group="Encoders and decoders",
        paper="Xia et al. 2017; survey Table 1",
        problem="A decoder sees the words that it has written, and none that are to come. A first "
        "decoder writes a draft, and a second reads all of it while it writes.",
        equation=r"s_t = \operatorname{RNN}(s_{t-1},\; E_{y_{t-1}} \oplus z_t \oplus z^{draft}_t)",
        baseline="s2s-att-small",
        switch={"architecture": "deliberation"},
        rank=22,
    ),
    Mechanism(
        "global_encoding",
        title="global encoding",
        group="Encoders and decoders",
        paper="Lin et al. 2018; survey Table 2",
        problem="The selective gate sees the text through one vector. This gate sees each word's "
        "phrase through convolutions, and the whole text through self-attention.",
        equation=r"\tilde h_j = h_j \odot \sigma(g_j), \quad g = "
        r"\operatorname{attend}\big(\operatorname{conv}(h)\big)",
        model="global-encoding",
        baseline="s2s-att-small",
        modifies="s2s-att",
        settings={"full_branches": False},
        needs={"gate": False},
        rank=23,
    ),
    Mechanism(
        "multi_task",
        title="multi-task learning",
        group="Training",
        paper="Pasunuru et al. 2017; survey §1.4.4",
        problem="Summaries to learn from are few. The decoder also learns a second task, here "
        "sentence compression, whose texts it reads through another encoder.",
        equation=r"L = L_{XENT}(\text{headlines}) + L_{XENT}(\text{compressions})",
        model="multi-task",
        baseline="s2s-att-small",
        modifies="s2s-att",
        needs={"chunk_attention": None},
        rank=24,
    ),
    Mechanism(
        "length_control",
        title="length control",
        group="Encoders and decoders",
        paper="Fan et al. 2017; survey Table 1",
        problem="A limit on length only cuts a summary short. In training, a token before the "
        "text gives the reference's length; afterwards you choose it, and the model plans for it.",
        equation=r"P(y \mid x, T) = P(y \mid \text{token}_T \oplus x)",
        model="length-control",
        baseline="s2s-att-small",
        modifies="s2s-att",
        settings={"length_bin": 1},
        needs={"chunk_attention": None},
        rank=25,
    ),
    Mechanism(
        "abs",
        title="ABS",
        group="Before SEASS",
        paper="Rush et al. 2015; survey §1.1",
        problem="The first neural summarizer has no recurrence. The last few words of the summary "
        "attend to the text's embeddings, and with them predict the next.",
        equation=r"P \propto \exp\big(W_1 \tanh(W_2 E_{y_{t-5..t-1}}) + W_3 z_t\big), \quad "
        r"e_{t,j} = E_j^\top W_4 E_{y_{t-5..t-1}}",
        baseline="s2s-att-small",
        switch={"architecture": "abs"},
        rank=30,
    ),
    Mechanism(
        "ras-elman",
        title="RAS-Elman",
        group="Before SEASS",
        paper="Chopra et al. 2016; survey §1.1",
        problem="ABS forgets all but its last few words, and ignores where a word stands. A plain "
        "RNN decodes instead, and a convolution over words and their places steers its attention.",
        equation=r"s_t = \tanh(W_1 E_{y_{t-1}} + W_2 s_{t-1} + W_3 z_t), \quad z_t = \sum_j "
        r"\operatorname{softmax}_j(h_j^\top s_{t-1}) \, E_j",
        baseline="s2s-att-small",
        switch={"architecture": "ras-elman"},
        rank=31,
    ),
    Mechanism(
        "luong-nmt",
        title="Luong-NMT",
        group="Before SEASS",
        paper="Luong et al. 2015; a baseline of SEASS",
        problem="Summarizing can be taken as translating. Stacked LSTMs read the text backwards, "
        "in that direction only, and others of the same shape carry on from their last states.",
        equation=r"e_{t,j} = s_t^\top W_1 h_j, \quad \tilde s_t = \tanh\big(W_2 (z_t \oplus "
        r"s_t)\big)",
        baseline="s2s-att-small",
        switch={"architecture": "luong-nmt"},
        rank=32,
    ),
    Mechanism(
        "feats2s",
        title="Feats2s",
        group="Before SEASS",
        paper="Nallapati et al. 2016; survey §1.1",
        problem="An embedding has to learn what kind of word it stands for. The encoder is also "
        "told each word's part of speech, its kind of name, and how rare it is.",
        equation=r"h = \operatorname{RNN}(E_j \oplus \text{POS}_j \oplus \text{NER}_j \oplus "
        r"\text{TF}_j \oplus \text{IDF}_j)",
        baseline="s2s-att-small",
        modifies="s2s-att",
        needs={"chunk_attention": None},
        rank=33,
    ),
    Mechanism(
        "convs2s",
        title="ConvS2S",
        group="Without recurrence",
        paper="Gehring et al. 2017; survey §1.3",
        problem="An RNN must take its steps in turn. Gated convolutions train on all of them at "
        "once, and each layer of the decoder attends to the text for itself.",
        equation=r"s'_t = s_t + W_1 s_{t-2..t} \odot \sigma(W_2 s_{t-2..t}), \quad z_t = \sum_j "
        r"\alpha_{t,j} (h_j + E_j)",
        baseline="s2s-att-small",
        switch={"architecture": "convs2s"},
        rank=40,
    ),
    Mechanism(
        "bytenet",
        title="ByteNet",
        group="Without recurrence",
        paper="Kalchbrenner et al. 2016; survey §1.3",
        problem="Attention costs the product of two lengths. ByteNet has none: step t reads the "
        "state of word t, and convolutions with widening gaps bring the rest of the text there.",
        equation=r"s_t = \operatorname{conv}(E_{y_{t-1}} \oplus h_t,\; E_{y_{t-2}} \oplus "
        r"h_{t-1},\; \dots), \quad \text{with gaps } 1, 2, 4, 8, 16",
        baseline="s2s-att-small",
        switch={"architecture": "bytenet"},
        rank=41,
    ),
    Mechanism(
        "qrnn",
        title="QRNN",
        group="Without recurrence",
        paper="Bradbury et al. 2016; survey §1.3",
        problem="An LSTM's matrix products wait for its last state. Here convolutions make the "
        "gates for all steps at once, and only a running average is left to take in turn.",
        equation=r"s_t = g_t \odot s_{t-1} + (1 - g_t) \odot \tanh(W_1 E_{y_{t-2..t-1}}), \quad "
        r"g_t = \sigma(W_2 E_{y_{t-2..t-1}})",
        baseline="s2s-att-small",
        switch={"architecture": "qrnn"},
        rank=42,
    ),
    Mechanism(
        "transformer",
        title="Transformer",
        group="Without recurrence",
        paper="Vaswani et al. 2017; survey §1.3",
        problem="Between two distant words, an RNN or a convolution takes many steps. Here each "
        "word attends to every other, with several heads in each layer.",
        equation=r"e_{t,j} = \frac{(W_{query} s_t)^\top W_{key} h_j}{\sqrt{\text{width}}}, \quad "
        r"z_t = \sum_j \alpha_{t,j} W_{value} h_j",
        baseline="s2s-att-small",
        switch={"architecture": "transformer"},
        rank=43,
    ),
    Mechanism(
        "copy_bias",
        problem="Attention is drawn to the words after the one just copied, and away from those "
        "used already.",
        needs={"head": "pointer-generator"},
        key="copy",
        listed=False,
    ),
    Mechanism(
        "copy_feedback",
        problem="The decoder also reads the state of the word that it has just copied.",
        needs={"head": "pointer-generator"},
        key="copied",
        listed=False,
    ),
    Mechanism("importance", listed=False),
)
