use super::{from_latex, to_latex};
use crate::document::equation::linear;
use crate::document::view::View;
use crate::error::Code;
use crate::xml::{Node, Tree, TreeId};

fn read<T>(latex: &str, display: bool, read: impl Fn(Node) -> T) -> T {
    let equation = from_latex(latex, display).unwrap_or_else(|error| panic!("{error}"));
    let mut tree = Tree::empty(TreeId(0), "w:document", false).unwrap();
    let id = tree.build(&equation);
    read(tree.node(id))
}

/// LaTeX, and the linear form of what it becomes.
const MEANINGS: &[(&str, &str)] = &[
    (
        r"x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a}",
        "x=(−b±√(b^2−4ac))/(2a)",
    ),
    (r"\sqrt[n+1]{x}", "√(n+1&x)"),
    (r"x_i ^2 + (a+b)^{n}", "x_i^2+(a+b)^n"),
    (r"\sum_{i=1}^n a_i b_i + c", "∑_(i=1)^n a_i b_i+c"),
    (r"\sum_i |a - b| + P(A|B)^2", "∑_i |a−b|+P(A|B)^2"),
    (r"\sum_i {a+b}", "∑_i (a+b)"),
    (r"\int\limits_0^\infty f(x) dx = 1", "∫_0^∞ f(x)dx=1"),
    (r"\lim_{x \to 0} \frac{\sin x}{x}", "lim_(x→0) ((sin x)/x)"),
    (r"\sin^2 x \cos(y) z", "sin^2 x cos(y) z"),
    (r"\operatorname*{arg\,max}_\theta L", "(arg max)┬θ L"),
    (r"\binom{n}{k} = {n \choose k}", "(n¦k)=(n¦k)"),
    (r"{a+b \over c}", "(a+b)/c"),
    (
        r"\begin{pmatrix} a & b \\ c \\ \end{pmatrix}",
        "(■(a&b@c&\u{200B}))",
    ),
    (
        r"\begin{cases} 1 & \text{if } x \\ 0 & \text{else} \end{cases}",
        "{■(1&if x@0&else)┤",
    ),
    (r"a &= b \\ &= c", "█(a&=b@&=c)"),
    (
        r"\begin{equation} E \label{e} \tag{1} \end{equation}",
        "█(E#(1))",
    ),
    (
        r"\left[\begin{array}{c|r} 1 & 2 \end{array}\right]",
        "[■(1)|■(2)]",
    ),
    (r"\left\{ x \middle| x > 0 \right .", "{x|x>0┤"),
    (r"\lvert x \rvert^2 + \|y\|", "|x|^2+‖y‖"),
    (
        r"\hat x + \bar{y} + \overline{AB}",
        "x\u{302}+y\u{305}+¯(AB)",
    ),
    (r"\underbrace{a+b}_{n}", "⏟(a+b)┬n"),
    (r"\mathbb{R}^n \mathcal L \bm\mu \mathbf{v}", "ℝ^n ℒμv"),
    (r"f''(x) + g'_i", "f^(′′) (x)+g_i^′"),
    (r"a \not\equiv b \pmod{n}", "a≢b\u{2003}(mod\u{2005}n)"),
    (r"\text{50\% of $x$ \& \textbf{more}}", "50% of x & more"),
    ("5% + x % a comment\n + 1", "5%+x+1"),
    (r"\boxed{x} \xrightarrow{f} \cancel{y}", "▭(x)→┴f ╱(y)"),
    (r"{}_1^2 X, 1, \dots, n", "(_1^2)X,1,…,n"),
];

#[test]
fn latex_becomes_the_structure_that_it_means() {
    for (latex, meaning) in MEANINGS {
        assert_eq!(read(latex, true, |it| linear(it, View::Final)), *meaning);
    }
}

fn assert_round_trip(latex: &str) {
    for display in [true, false] {
        let written = read(latex, display, |node| to_latex(node, View::Final));
        let again = from_latex(&written, display).unwrap_or_else(|error| panic!("{error}"));
        let is_same = again == from_latex(latex, display).unwrap();
        assert!(is_same, "{latex} came back as {written}");
    }
}

#[test]
fn what_is_written_reads_back_as_the_same_equation() {
    for (latex, _) in MEANINGS {
        assert_round_trip(latex);
    }
    let atoms = r"x 2 \alpha + = , \, \quad \sin \lim_n \sum_i \int \text{a} \mathbf{b} ( ) [ | \Gamma \log_2 \$ \cdot";
    let atoms: Vec<_> = atoms.split(' ').collect();
    let shapes = r"AB A{B} \frac{A}{B} {A}^{B} {A}_{B} \sqrt[A]{B} \left(A\right)B \hat{A}B \overset{A}{B} \begin{bmatrix}A&B\end{bmatrix}";
    let shapes: Vec<_> = shapes.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let mut latex = "xA".to_owned();
        for round in 0..3 {
            let holes = latex.chars().map(|sign| match sign {
                'A' | 'B' if round < 2 && random.bool() => {
                    random.choice(&shapes).unwrap().to_string()
                }
                'A' | 'B' => format!("{} ", random.choice(&atoms).unwrap()),
                _ => sign.to_string(),
            });
            latex = holes.collect();
        }
        // Which of two loose brackets pair up is not kept, but the signs are.
        let written = read(&latex, true, |node| to_latex(node, View::Final));
        assert_round_trip(&read(&written, true, |node| to_latex(node, View::Final)));
    }
}

#[test]
fn plain_latex_comes_back_as_it_was_written() {
    for latex in [
        r"\sum_{i=1}^n x_i^2=\frac{a}{b}",
        r"f'(x)=\sin(x)+\log_2 n",
        r"\left(\frac{1}{2}\right)^n\leq\mathbf{v}\cdot\mathbb{R}",
        r"\begin{bmatrix} 1 & 0 \\ 0 & 1 \end{bmatrix}",
        r"E=mc^2 \tag{3}",
        r"\sum_i{a_i}\overset{!}{=}\mathrm{H}^+",
        r"\text{cost in \$}",
    ] {
        assert_eq!(read(latex, true, |it| to_latex(it, View::Final)), latex);
    }
}

#[test]
fn what_cannot_be_set_is_named() {
    // The parser recurses as deep as an equation is long, which the server's stack allows and a test's does not.
    let thread = std::thread::Builder::new().stack_size(crate::limits::STACK);
    thread.spawn(check_refusals).unwrap().join().unwrap();
}

fn check_refusals() {
    for (latex, named) in [
        (r"a + \foo{b}", r"\foo"),
        (r"\sideset{_a}{_b}\sum", r"\sideset"),
        (r"\def\a{\a}\a", r"\def"),
        (r"\begin{tikzcd} a \end{tikzcd}", "tikzcd"),
        (r"\begin{array}{c} a \\ \hline b \end{array}", r"\hline"),
        (r"\frac{a}{b", "unbalanced"),
        (r"x^2^3", "twice"),
        (" ", "empty"),
        (&r"\sqrt".repeat(1500), "equation"),
        (
            &format!("{}x{}", "{".repeat(3000), "}".repeat(3000)),
            "deeply",
        ),
        (&r"\sum".repeat(2000), "deeply"),
    ] {
        let error = from_latex(latex, true).unwrap_err();
        assert_eq!(error.code(), Code::InvalidArguments);
        assert!(error.diagnostic.message.contains(named), "{error}");
    }
    let long = from_latex(&"x".repeat(20_000), true).unwrap_err();
    assert_eq!(long.code(), Code::LimitExceeded);
}

#[test]
fn no_jumble_of_commands_panics() {
    let tokens = r"\left \right \middle ( ) . { } [ ] ^ _ & \\ % $ # ' ~ é 1 \ \frac \sqrt \text \tag \over \not \limits \sum \hat \begin{array} {c|} \end{array} \begin{cases} \end{cases} \color \kern \hspace \operatorname \mathop \genfrac \xrightarrow \big \rm \substack \mathopen";
    let tokens: Vec<_> = tokens.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(2);
    let jumbles = (0..30_000).map(|_| {
        let picked = (0..random.usize(1..7)).map(|_| *random.choice(&tokens).unwrap());
        picked.collect::<String>()
    });
    assert!(jumbles.filter(|it| from_latex(it, true).is_ok()).count() > 100);
}
