; Turns the file's coordinates into ones that suit the screen.
;
; A mesh whose farthest vertex is 32 to 127 units from the origin stays as
; written. Any other is centred on its bounding box and scaled to radius 120.
; One formula serves both, with 32 bits throughout:
;
;       offset = (2 * coordinate - (lowest + highest)) * 2 ^ zoom
;       placed = offset * scale / 2 ^ 32
;
; Define FRACTION_BITS before including this: 0 for whole units, up to 6.

%ifndef PLACE_INC
%define PLACE_INC

%include "lib/long.inc"
%include "lib/mesh.inc"

UNIT                    equ 1 << FRACTION_BITS

MIN_RADIUS              equ 32
MAX_RADIUS              equ 127
FITTED_RADIUS           equ 120

PLACED_BITS             equ 7           ; fraction bits in the upper word of placed
EXPONENT_OF_128         equ 9           ; holds all below 128, as placed does
ONE_HALF                equ 8000h       ; as the upper word of scale
WELL_ZOOMED             equ 4000h       ; as the upper word of an offset

; The upper half of the fitted radius squared. A hair is added, so that a
; coordinate of exactly n + 1/2 is not rounded down after the truncations.
FITTED_SQUARE           equ (FITTED_RADIUS << PLACED_BITS) * (FITTED_RADIUS << PLACED_BITS) + 16

        section .text

; place_mesh: sets x, y and z of every vertex.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
place_mesh:
        call    suits_as_written
        jnc     .place
        mov     al, [largest_exponent]
        mov     [common_exponent], al
        call    centre_mesh
        call    find_farthest
        call    find_scale
.place:
        mov     bp, [vertices]
.vertex:
        mov     es, bp
        mov     di, FIRST_REAL
        mov     si, vertex.x
.axis:
        call    placed_size
        add     ax, (1 << PLACED_BITS) / UNIT / 2
        mov     cl, PLACED_BITS - FRACTION_BITS
        shr     ax, cl
        cmp     byte [offset_negative], 0
        je      .store
        neg     ax
.store:
        mov     [es:si], ax
        add     si, 2
        add     di, real_size
        cmp     di, END_OF_REALS
        jb      .axis
        inc     bp
        cmp     bp, [vertices_end]
        jb      .vertex
        ret

; suits_as_written: tells whether the mesh, in whole units, needs no fitting.
;   Out:      carry clear if so
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
suits_as_written:
        cmp     byte [largest_exponent], EXPONENT_OF_128
        ja      .no
        mov     word [farthest], 0
        mov     bp, [vertices]
.vertex:
        mov     es, bp
        mov     di, FIRST_REAL
        xor     si, si                  ; x * x + y * y + z * z
.axis:
        call    placed_size
        add     ax, (1 << PLACED_BITS) / 2
        mov     cl, PLACED_BITS
        shr     ax, cl
        mul     al
        add     si, ax
        add     di, real_size
        cmp     di, END_OF_REALS
        jb      .axis
        cmp     si, MAX_RADIUS * MAX_RADIUS
        ja      .no
        cmp     si, [farthest]
        jbe     .nearer
        mov     [farthest], si
.nearer:
        inc     bp
        cmp     bp, [vertices_end]
        jb      .vertex
        cmp     word [farthest], MIN_RADIUS * MIN_RADIUS
        ret
.no:
        stc
        ret

; centre_mesh: sets the middle of each axis, and the zoom at which the widest of
; them uses 31 bits.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
centre_mesh:
        mov     byte [zoom], 30
        mov     di, FIRST_REAL
.axis:
        call    find_bounds
        mov     ax, [highest]
        mov     dx, [highest + 2]
        add     ax, [lowest]
        adc     dx, [lowest + 2]
        mov     [twice_middle + di], ax
        mov     [twice_middle + di + 2], dx

        mov     ax, [highest]
        mov     dx, [highest + 2]
        sub     ax, [lowest]
        sbb     dx, [lowest + 2]
        mov     cl, 0
.double:
        cmp     cl, [zoom]              ; another axis may allow less
        jae     .zoomed
        cmp     dx, WELL_ZOOMED
        jae     .zoomed
        shl     ax, 1
        rcl     dx, 1
        inc     cl
        jmp     .double
.zoomed:
        mov     [zoom], cl
        add     di, real_size
        cmp     di, END_OF_REALS
        jb      .axis
        ret

; find_bounds: sets `lowest` and `highest` for one axis.
;   In:       DI = the axis's offset in a vertex
;   Clobbers: AX, BX, CX, DX, BP, ES
find_bounds:
        mov     word [lowest], 0
        mov     word [lowest + 2], MANTISSA_LIMIT
        mov     word [highest], 0
        mov     word [highest + 2], -MANTISSA_LIMIT
        mov     bp, [vertices]
.vertex:
        mov     es, bp
        call    read_real
        mov     bx, dx
        cmp     ax, [lowest]            ; CMP and SBB compare 32 bits
        sbb     bx, [lowest + 2]
        jge     .not_lower
        mov     [lowest], ax
        mov     [lowest + 2], dx
.not_lower:
        mov     bx, dx
        cmp     ax, [highest]
        sbb     bx, [highest + 2]
        jl      .not_higher
        mov     [highest], ax
        mov     [highest + 2], dx
.not_higher:
        inc     bp
        cmp     bp, [vertices_end]
        jb      .vertex
        ret

; find_farthest: sets `farthest` to the upper half of the largest squared offset.
;   Clobbers: AX, BX, CX, DX, SI, DI, BP, ES
find_farthest:
        mov     word [farthest], 0
        mov     word [farthest + 2], 0
        mov     es, [vertices]
.vertex:
        xor     si, si                  ; BP:SI sums the three squares
        xor     bp, bp
        mov     di, FIRST_REAL
.axis:
        call    offset_size
        mov     bx, ax
        mov     cx, dx
        call    multiply_long
        add     si, ax
        adc     bp, dx
        add     di, real_size
        cmp     di, END_OF_REALS
        jb      .axis

        mov     ax, bp
        cmp     si, [farthest]
        sbb     ax, [farthest + 2]
        jb      .nearer
        mov     [farthest], si
        mov     [farthest + 2], bp
.nearer:
        mov     ax, es
        inc     ax
        mov     es, ax
        cmp     ax, [vertices_end]
        jb      .vertex
        ret

; find_scale: sets the largest scale that keeps the farthest vertex within the
; fitted radius. Trying each bit in turn, from the top, and comparing squares
; needs neither a square root nor a division.
;   Clobbers: AX, BX, CX, DX, SI, DI
find_scale:
        mov     word [scale + 2], 0
        mov     di, 8000h               ; DI:SI = the bit on trial
        xor     si, si
.try:
        mov     ax, [scale]
        mov     dx, [scale + 2]
        or      ax, si
        or      dx, di
        mov     bx, ax
        mov     cx, dx
        call    multiply_long
        mov     bx, [farthest]
        mov     cx, [farthest + 2]
        call    multiply_long
        sub     ax, FITTED_SQUARE & 0FFFFh
        sbb     dx, FITTED_SQUARE >> 16
        jae     .too_large
        or      [scale], si
        or      [scale + 2], di
.too_large:
        shr     di, 1
        rcr     si, 1
        jnc     .try
        ret

; placed_size: a coordinate after placing, without its sign.
;   In:       ES:DI = the real
;   Out:      AX = the size, with PLACED_BITS of fraction; [offset_negative]
;   Clobbers: BX, CX, DX
placed_size:
        call    offset_size
        mov     bx, [scale]
        mov     cx, [scale + 2]
        call    multiply_long
        mov     ax, dx
        ret

; offset_size: a coordinate's zoomed offset from the middle, without its sign.
;   In:       ES:DI = the real
;   Out:      DX:AX = the size; [offset_negative]
;   Clobbers: CX
offset_size:
        call    read_real
        shl     ax, 1
        rcl     dx, 1
        mov     byte [offset_negative], 0
        sub     ax, [twice_middle + di]
        sbb     dx, [twice_middle + di + 2]
        jns     .positive
        mov     byte [offset_negative], 1
        negate_long dx, ax
.positive:
        mov     cl, [zoom]
        mov     ch, 0
        jcxz    .done
.double:
        shl     ax, 1
        rcl     dx, 1
        loop    .double
.done:
        ret

; read_real: a coordinate as a signed mantissa of the common exponent.
;   In:       ES:DI = the real
;   Out:      DX:AX = the mantissa
;   Clobbers: CX
read_real:
        mov     ax, [es:di + real.mantissa]
        mov     dx, [es:di + real.mantissa + 2]
        and     dx, MANTISSA_SIGN - 1
        mov     cl, [common_exponent]
        sub     cl, [es:di + real.exponent]
        mov     ch, 0
        jcxz    .aligned
.halve:
        shr     dx, 1
        rcr     ax, 1
        loop    .halve
.aligned:
        test    word [es:di + real.mantissa + 2], MANTISSA_SIGN
        jz      .done
        negate_long dx, ax
.done:
        ret

        section .data

; These start as the values that leave a mesh as written.
common_exponent: db EXPONENT_OF_128
zoom:           db 0
scale:          dw 0, ONE_HALF
twice_middle:   times END_OF_REALS db 0 ; laid out like a vertex's reals

        section .bss

lowest:         resd 1
highest:        resd 1
farthest:       resd 1
offset_negative: resb 1

%endif
