import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.Element;
import javax.tools.*;

/**
 * Prints what javac finds below a folder, for eval_graph.py: "symbol PATH NAME FIRST LAST" and
 * "call PATH NAME LINE TARGET_PATH FIRST LAST", with tabs. A target outside the folder is "-".
 */
public class JavacFacts extends TreePathScanner<Void, Void> {
    private record Call(String site, Element target) {}

    private final Path root;
    private final Trees trees;
    private final Map<Element, String> places = new HashMap<>();
    private final List<Call> calls = new ArrayList<>();
    private final StringBuilder out = new StringBuilder();

    JavacFacts(Path root, Trees trees) {
        this.root = root;
        this.trees = trees;
    }

    public static void main(String[] args) throws Exception {
        Path root = Path.of(args[0]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        var paths = Files.walk(root).filter(path -> path.toString().endsWith(".java")).toList();
        // The annotations that Guava imports are absent, which does not affect any call.
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1");
        var task = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, options, null,
                files.getJavaFileObjectsFromPaths(paths));
        var units = task.parse();
        task.analyze();
        var facts = new JavacFacts(root, Trees.instance(task));
        units.forEach(unit -> facts.scan(new TreePath(unit), null));
        for (Call call : facts.calls) {
            facts.out.append("call\t" + call.site + "\t"
                    + facts.places.getOrDefault(call.target, "-\t0\t0") + "\n");
        }
        System.out.print(facts.out);
    }

    private CompilationUnitTree unit() {
        return getCurrentPath().getCompilationUnit();
    }

    private Path file() {
        return root.relativize(Path.of(unit().getSourceFile().toUri()));
    }

    /** The line where the tree ends, or 0 if the compiler made it up. */
    private long lastLine(Tree tree) {
        long end = trees.getSourcePositions().getEndPosition(unit(), tree);
        return end < 0 ? 0 : unit().getLineMap().getLineNumber(end - 1);
    }

    private void define(Tree tree, CharSequence name) {
        if (name.length() == 0 || lastLine(tree) == 0) {
            return;
        }
        long start = trees.getSourcePositions().getStartPosition(unit(), tree);
        String lines = unit().getLineMap().getLineNumber(start) + "\t" + lastLine(tree);
        places.put(trees.getElement(getCurrentPath()), file() + "\t" + lines);
        out.append("symbol\t" + file() + "\t" + name + "\t" + lines + "\n");
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        define(tree, tree.getSimpleName());
        return super.visitClass(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        var owner = (ClassTree) getCurrentPath().getParentPath().getLeaf();
        define(tree, tree.getName().contentEquals("<init>") ? owner.getSimpleName() : tree.getName());
        return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        if (getCurrentPath().getParentPath().getLeaf() instanceof ClassTree) {
            define(tree, tree.getName());
        }
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
        Tree callee = tree.getMethodSelect();
        Element target = trees.getElement(new TreePath(getCurrentPath(), callee));
        if (target != null && !target.getSimpleName().contentEquals("<init>")) {
            calls.add(new Call(file() + "\t" + target.getSimpleName() + "\t" + lastLine(callee), target));
        }
        return super.visitMethodInvocation(tree, unused);
    }
}
