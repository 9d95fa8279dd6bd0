// What differs next to JSX.
const generic = <T,>(a: T) => <A<T> b={a as B} {...c!}>it's {d satisfies D}</A>;
const bounded = <T extends A>(a: T) => <A.B<C<D>>>text</A.B>;
const initial = <T = A,>(a: T) => <T extends="a" />;
const constant = async <const T,>(a: T) => <T extends>(a) =&gt; a</T>;
const fragment = a ? (<></>) : <a-b c:d="e">{(f)}'</a-b>;
